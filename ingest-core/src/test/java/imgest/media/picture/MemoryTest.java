package imgest.media.picture;

import static imgest.media.picture.TestImages.encode;
import static imgest.media.picture.TestImages.meanDifference;
import static imgest.media.picture.TestImages.scene;
import static imgest.media.picture.TestImages.small;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.media.Framing;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.bytedeco.ffmpeg.global.avutil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryTest {
  private static final int MEGABYTE = 1 << 20;

  @Test
  void hugePicturesDecodeTogetherUnderAHeapOf512Megabytes(@TempDir Path folder) throws Exception {
    Files.write(
        folder.resolve("a"),
        encode(new BufferedImage(16320, 12240, BufferedImage.TYPE_3BYTE_BGR), "jpeg"));
    Files.write(folder.resolve("b"), blackPng(12000, 12000, 6, 8));
    Files.write(folder.resolve("c"), blackPng(30000, 30000, 0, 1));
    Files.write(folder.resolve("d"), blackPng(790, 36861, 2, 8));
    byte[] tile =
        NativeEncoder.av1(
            new BufferedImage(512, 512, BufferedImage.TYPE_INT_RGB),
            avutil.AV_PIX_FMT_YUV420P,
            AvifBuilder.SRGB);
    Files.write(
        folder.resolve("e"),
        AvifBuilder.grid(16320, 12240, 512, Collections.nCopies(32 * 24, tile)).build());
    Files.write(
        folder.resolve("f"),
        Samples.tiff(new BufferedImage(12000, 12000, BufferedImage.TYPE_BYTE_GRAY), "PackBits", 0));
    // One row of this is larger than the heap.
    byte[] wide = blackPng(1, 1, 6, 8);
    Files.write(folder.resolve("g"), ByteBuffer.wrap(wide).putInt(16, 200_000_000).array());

    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process child =
        new ProcessBuilder(
                java,
                "-Xmx512m",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                folder.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    List<String> lines = new String(child.getInputStream().readAllBytes(), UTF_8).lines().toList();
    assertThat(child.waitFor()).isZero();
    assertThat(lines)
        .hasSize(7)
        .startsWith(
            "jpeg 16320",
            "png 12000",
            "IMAGE_TOO_LARGE 30000x30000 is over the limit of 250 megapixels; raise it with"
                + " --max-megapixels",
            "png 790",
            "avif 16320",
            "tiff 12000");
    assertThat(lines.get(6)).startsWith("IMAGE_TOO_LARGE").contains("JAVA_OPTS=-Xmx");
  }

  /** Decodes a folder's files all at once, and prints what became of each. */
  static final class Child {
    public static void main(String[] arguments) throws Exception {
      ExecutorService threads = Executors.newCachedThreadPool();
      try (Stream<Path> files = Files.list(Path.of(arguments[0]))) {
        for (Future<String> outcome :
            files.sorted().map(file -> threads.submit(() -> outcome(file))).toList()) {
          System.out.println(outcome.get());
        }
      } finally {
        threads.shutdown();
      }
    }

    private static String outcome(Path file) throws IOException {
      try {
        DecodedImage image =
            ImageDecoder.decode(
                Files.readAllBytes(file), (width, height) -> TestImages.framing(224, 224));
        return image.format() + " " + image.width();
      } catch (ImgestException e) {
        return e.code() + " " + e.getMessage();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"PNG, 0", "LZW, 0", "LZW, 48", "JPEG, 0", "JPEG, 48"})
  void aSubsampledPictureLooksTheSame(String compression, int tile) throws IOException {
    BufferedImage scene = scene(1001, 667);
    byte[] file =
        compression.equals("PNG") ? encode(scene, "png") : Samples.tiff(scene, compression, tile);
    Codec codec =
        compression.equals("PNG") ? new PngCodec(file) : new TiffFile(file).firstPicture();
    Framing framing = TestImages.framing(48, 32);
    Picture picture = codec.decode(framing, Backdrop.WHITE, new MemoryBudget(MEGABYTE).share());
    assertThat(picture.scale()).isGreaterThan(2);
    assertThat(meanDifference(Resampler.resize(picture, framing), small(file).pixels()))
        .isLessThan(3);
  }

  @Test
  @Timeout(60)
  void aDecodeWaitsForMemoryThatAnotherHoldsOffTheHeap() throws InterruptedException {
    MemoryBudget budget = new MemoryBudget(100 * MEGABYTE);
    Thread second = new Thread(() -> budget.share().take(MEGABYTE, 0));
    try (MemoryBudget.Share first = budget.share()) {
      first.take(0, 120 * MEGABYTE);
      second.start();
      while (second.getState() != Thread.State.WAITING) {
        assertThat(second.isAlive()).isTrue();
        Thread.sleep(1);
      }
    }
    second.join();
    assertThatThrownBy(() -> budget.share().take(0, 200 * MEGABYTE))
        .hasFieldOrPropertyWithValue("code", ErrorCode.IMAGE_TOO_LARGE);
  }

  @Test
  @Timeout(60)
  void aDecodeThatRunsOutOfHeapIsTriedAgainAlone() throws Exception {
    MemoryBudget budget = new MemoryBudget(100 * MEGABYTE);
    AtomicInteger tries = new AtomicInteger();
    FutureTask<Integer> decode =
        new FutureTask<>(
            () ->
                budget.run(
                    memory -> {
                      memory.take(MEGABYTE, 0);
                      if (tries.incrementAndGet() == 1) {
                        throw new IOException(new OutOfMemoryError());
                      }
                      return tries.get();
                    }));
    Thread second = new Thread(decode);
    try (MemoryBudget.Share first = budget.share()) {
      first.take(MEGABYTE, 0);
      second.start();
      while (second.getState() != Thread.State.WAITING) {
        assertThat(second.isAlive()).isTrue();
        Thread.sleep(1);
      }
      assertThat(tries).hasValue(1);
    }
    assertThat(decode.get()).isEqualTo(2);
  }

  private static byte[] blackPng(int width, int height, int colourType, int depth)
      throws IOException {
    int channels = Map.of(0, 1, 2, 3, 6, 4).get(colourType);
    byte[] row = new byte[1 + (width * channels * depth + 7) / 8];
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    Deflater fast = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream out = new DeflaterOutputStream(data, fast)) {
      for (int y = 0; y < height; y++) {
        out.write(row);
      }
    }
    fast.end();
    byte[] tiny = encode(scene(1, 1), "png");
    ByteBuffer.wrap(tiny)
        .putInt(16, width)
        .putInt(20, height)
        .put(24, (byte) depth)
        .put(25, (byte) colourType);
    byte[] frame =
        AvifBuilder.join(
            Arrays.copyOf(tiny, 33), Arrays.copyOfRange(tiny, tiny.length - 12, tiny.length));
    return TestImages.withChunk(frame, "IDAT", data.toByteArray());
  }
}
