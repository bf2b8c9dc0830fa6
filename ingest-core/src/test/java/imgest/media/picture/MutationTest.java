package imgest.media.picture;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Damages valid files at random. For a longer run, set the properties imgest.mutations and
 * imgest.seed.
 */
class MutationTest {
  private static final int ROUNDS = Integer.getInteger("imgest.mutations", 100);
  private static final long SEED = Long.getLong("imgest.seed", 1);

  /** Keeps a mutated size from costing seconds. */
  private static final long MAX_PIXELS = 4_000_000;

  @Test
  @Timeout(value = 1800, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aDamagedFileDecodesOrIsRefused() throws IOException {
    Map<String, byte[]> files = Samples.all();
    BufferedImage fading = TestImages.fadingScene(64, 48);
    byte[] exif = TestImages.exif(6, "2024:05:17 09:30:15");
    files.put(
        "avif alpha",
        AvifBuilder.of(fading)
            .withAlphaOf(fading)
            .withExif(exif)
            .withProperty("clap", AvifBuilder.ints(8, 1, 8, 1, 0, 1, 0, 1))
            .build());
    files.put("webp alpha", Samples.animatedWebp(70, 50, 2, fading, Samples.chunk("EXIF", exif)));
    Random random = new Random(SEED);
    for (int round = 0; round < ROUNDS; round++) {
      for (Map.Entry<String, byte[]> sample : files.entrySet()) {
        try {
          ImageDecoder.decode(
              mutated(sample.getValue(), random),
              (width, height) -> TestImages.framing(48, 32),
              MAX_PIXELS);
        } catch (ImgestException e) {
          // Running out of memory would mean that something escaped the budget.
          assertThat(e.getMessage())
              .as("%s, seed %s, round %s", sample.getKey(), SEED, round)
              .doesNotContain("needs more memory");
          assertThat(e.code()).isIn(ErrorCode.BAD_IMAGE, ErrorCode.IMAGE_TOO_LARGE);
        }
      }
    }
  }

  private static byte[] mutated(byte[] valid, Random random) {
    byte[] file =
        random.nextInt(10) == 0
            ? Arrays.copyOf(valid, 1 + random.nextInt(valid.length))
            : valid.clone();
    for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
      // Half go to the start, where the structure is.
      int at = random.nextInt(random.nextBoolean() ? Math.min(300, file.length) : file.length);
      int[] values = {0, 0x7f, 0xff, random.nextInt(256), file[at] ^ 1 << random.nextInt(8)};
      int length = random.nextInt(4) == 0 ? 4 : 1;
      Arrays.fill(
          file,
          at,
          Math.min(file.length, at + length),
          (byte) values[random.nextInt(values.length)]);
    }
    return file;
  }
}
