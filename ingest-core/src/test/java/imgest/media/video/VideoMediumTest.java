package imgest.media.video;

import static imgest.media.MediaFixtures.at;
import static imgest.media.MediaFixtures.bytes;
import static imgest.media.MediaFixtures.decoding;
import static imgest.media.MediaFixtures.isRed;
import static imgest.media.MediaFixtures.parts;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.sun.net.httpserver.HttpServer;
import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Metadata;
import imgest.api.RunOptions;
import imgest.media.Blob;
import imgest.media.Part;
import imgest.media.Pixels;
import imgest.row.Column;
import imgest.row.Keys;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VideoMediumTest {
  private static List<Double> times(List<Part> parts) {
    return parts.stream().map(part -> Keys.time(part.id())).toList();
  }

  /** A clock's lower half is 20 levels brighter each second. */
  private static double shownTime(Pixels frame) {
    return at(frame, 0.5, 0.8).getGreen() / 20.0;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "clock.mp4",
        "clock.mov",
        "clock.mkv",
        "clock.webm",
        "clock.avi",
        "clock.ts",
        "clock.flv",
        "clock.wmv",
        "clock.3gp",
        "unfinished.webm"
      })
  void eachContainerGivesTheFramesOfItsTimes(String name) throws IOException {
    List<Part> parts = parts(name);

    assertThat(times(parts)).startsWith(0.0).hasSizeBetween(5, 8).isSorted();
    assertThat(times(parts).get(parts.size() - 1)).isGreaterThan(9);
    for (Part part : parts) {
      assertThat(shownTime(part.picture())).isCloseTo(Keys.time(part.id()), within(0.16));
      assertThat((Double) part.columns().get(Column.ITEM_SECONDS)).isCloseTo(12, within(0.35));
      assertThat(
              new VideoMedium()
                  .picture(Blob.of(bytes(name)), part.id(), decoding(new RunOptions()))
                  .orElseThrow()
                  .rgb())
          .as("the thumbnail of " + part.id())
          .isEqualTo(part.picture().rgb());
    }
  }

  @Test
  void aNearKeyframeIsTakenAndTheIntervalCanBeChosen() throws IOException {
    assertThat(times(parts("clock.mp4"))).containsExactly(0.0, 2.0, 5.0, 7.0, 10.0, 11.9);
    assertThat(times(parts("a.mp4", bytes("clock.mp4"), new RunOptions().frameEvery(6))))
        .containsExactly(0.0, 5.0, 10.0);
  }

  @Test
  void flatAndRepeatedFramesAreLeftOutButOneStays() throws IOException {
    assertThat(times(parts("fade-and-hold.mp4"))).containsExactly(5.0, 10.0);
    assertThat(times(parts("blank.mp4"))).containsExactly(0.0);
  }

  @Test
  void everySlideOfASlowVideoIsTaken() throws IOException {
    assertThat(times(parts("slides.mp4"))).containsExactly(0.0, 7.0, 14.0, 21.0, 28.0, 35.0);
  }

  @Test
  void aLongVideoIsCoveredToItsEndWithinTheCap() throws IOException {
    List<Double> times = times(parts("hours.mp4"));

    assertThat(times).hasSizeBetween(1000, VideoParts.MAX_FRAMES);
    assertThat(times.get(times.size() - 1)).isGreaterThan(7980);
  }

  @Test
  void joinedRecordingsKeepCountingTime() throws IOException {
    List<Double> times =
        times(
            parts(
                "a.ts", ArrayUtils.addAll(bytes("clock.ts"), bytes("clock.ts")), new RunOptions()));

    assertThat(times).isSorted().doesNotHaveDuplicates();
    assertThat(times.get(times.size() - 1)).isBetween(21.0, 24.5);
  }

  @ParameterizedTest
  @CsvSource({
    "0,1,-1,0,64,0.9,0.1",
    "-1,0,0,-1,96,0.9,0.9",
    "0,-1,1,0,64,0.1,0.9",
    "-1,0,0,1,96,0.9,0.1",
    "0,1,1,0,64,0.1,0.1"
  })
  void theWholeDisplayMatrixIsApplied(int a, int b, int c, int d, int width, double x, double y)
      throws IOException {
    ByteBuffer file = ByteBuffer.wrap(bytes("clock.mp4"));
    int matrix = new String(file.array(), ISO_8859_1).indexOf("tkhd") + 44;
    file.putInt(matrix, a << 16)
        .putInt(matrix + 4, b << 16)
        .putInt(matrix + 12, c << 16)
        .putInt(matrix + 16, d << 16);

    Pixels frame = parts("a.mp4", file.array(), new RunOptions()).get(0).picture();

    assertThat(frame.width()).isEqualTo(width);
    assertThat(isRed(at(frame, x, y))).isTrue();
  }

  @Test
  void widePixelsTheCaptureTimeAndHdrAreRead() throws IOException {
    Metadata wide = parts("wide-pixels.mp4").get(0).columns().metadata();

    assertThat(wide.imageWidth()).isEqualTo(192);
    assertThat(wide.capturedAt()).isEqualTo("2024-05-17T09:30:00");
    assertThat(parts("clock.mp4").get(0).columns().metadata().capturedAt()).isNull();
    // Level 80 of 255 is 12 nits in PQ, which is dark beside a peak of thousands.
    assertThat(at(parts("pq.mp4").get(0).picture(), 0.5, 0.8).getGreen()).isBetween(30, 74);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mp4", "mov", "mkv", "webm", "avi", "flv", "wmv", "3gp"})
  void aCutFileIsNamedAsSuch(String extension) throws IOException {
    byte[] whole = bytes("clock." + extension);

    assertThatThrownBy(
            () ->
                parts(
                    "a." + extension, Arrays.copyOf(whole, whole.length * 3 / 4), new RunOptions()))
        .hasMessageContaining("cut short");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mov", "mkv"})
  void aDownloadThatIsStillMostlyZerosFails(String extension) throws IOException {
    byte[] file = bytes("clock." + extension);
    Arrays.fill(file, file.length * 2 / 3, file.length, (byte) 0);

    assertThatThrownBy(() -> parts("a." + extension, file, new RunOptions()))
        .hasMessageStartingWith("damaged video");
  }

  @Test
  void coverArtAndAPlaylistAreNoVideo() throws IOException {
    assertThatThrownBy(() -> parts("song.mp4")).hasMessageContaining("only sound or cover art");

    AtomicInteger requests = new AtomicInteger();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.close();
        });
    server.start();
    try {
      String local =
          Path.of(System.getProperty("imgest.project"), "fixtures/media/clock.ts").toString();
      for (String entry :
          List.of(local, "http://127.0.0.1:" + server.getAddress().getPort() + "/a.ts")) {
        for (String list :
            List.of(
                "#EXTM3U\n#EXT-X-TARGETDURATION:12\n#EXTINF:12,\n%s\n#EXT-X-ENDLIST\n",
                "ffconcat version 1.0\nfile %s\n")) {
          assertThatThrownBy(
                  () -> parts("a.mp4", list.formatted(entry).getBytes(UTF_8), new RunOptions()))
              .hasMessageContaining("not a video");
        }
      }
    } finally {
      server.stop(0);
    }
    assertThat(requests).hasValue(0);
  }

  @Test
  void aVideoOfTenGigabytesIsReadInSmallRanges() throws IOException {
    // A box of zeros, which is never held anywhere, follows the clip.
    long size = 10L << 30;
    byte[] clip = bytes("clock.mov");
    byte[] start =
        ByteBuffer.allocate(clip.length + 16)
            .put(clip)
            .putInt(1)
            .put("free".getBytes(UTF_8))
            .putLong(size - clip.length)
            .array();
    Blob file =
        Blob.of(
            size,
            (from, length) -> {
              assertThat(length).isLessThanOrEqualTo(4 << 20);
              return Arrays.copyOf(Blob.of(start).range(from, length), length);
            });

    try (Cursor<Part> parts = new VideoMedium().parts(file, decoding(new RunOptions()))) {
      assertThat(parts).hasSize(6);
    }
  }

  @Test
  void aFailedReadIsNotTakenForTheEnd() throws IOException {
    Blob whole = Blob.of(ArrayUtils.addAll(bytes("clock.ts"), new byte[1 << 20]));
    Blob failing =
        Blob.of(
            whole.size(),
            (from, length) -> {
              if (from > 0) {
                throw new ImgestException(ErrorCode.SOURCE_LOST, "the bucket is away");
              }
              return whole.range(from, length);
            });

    assertThatThrownBy(
            () -> {
              try (Cursor<Part> parts =
                  new VideoMedium().parts(failing, decoding(new RunOptions()))) {
                parts.forEach(part -> {});
              }
            })
        .hasMessage("the bucket is away");
  }

  @Test
  void damageEndsInFramesOrAReason() throws IOException {
    Random random = new Random(17);
    int refused = 0;
    for (String extension : List.of("mp4", "mkv", "avi", "ts", "flv", "wmv")) {
      for (int round = 0; round < 15; round++) {
        byte[] file = bytes("clock." + extension);
        IntStream.range(0, 12)
            .forEach(count -> file[random.nextInt(file.length)] = (byte) random.nextInt());
        try {
          assertThat(times(parts("a." + extension, file, new RunOptions())))
              .isNotEmpty()
              .isSorted()
              .doesNotHaveDuplicates();
        } catch (ImgestException e) {
          refused++;
        }
      }
    }
    assertThat(refused).isLessThan(60);
  }
}
