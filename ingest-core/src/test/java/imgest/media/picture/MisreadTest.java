package imgest.media.picture;

import static imgest.media.MediaFixtures.at;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import imgest.media.Framing;
import imgest.media.MediaFixtures;
import imgest.media.Pixels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pictures that are easily misread, against what they should show. */
class MisreadTest {
  private static final Path FOLDER =
      Path.of(System.getProperty("imgest.project"), "fixtures", "misread");

  static Stream<String[]> cases() throws IOException {
    return Files.readAllLines(FOLDER.resolve("right.tsv")).stream()
        .skip(1)
        .map(line -> line.split("\t"));
  }

  private static DecodedImage decode(byte[] file, int side) {
    Framing.Span span = Framing.Span.whole(side);
    return ImageDecoder.decode(
        file, (width, height) -> new Framing(span, span, Framing.Filter.BILINEAR));
  }

  private static DecodedImage decode(String name, int side) throws IOException {
    return decode(Files.readAllBytes(FOLDER.resolve(name)), side);
  }

  private static double difference(Pixels one, Pixels other) {
    return IntStream.range(0, one.rgb().length)
        .map(at -> Math.abs((one.rgb()[at] & 0xff) - (other.rgb()[at] & 0xff)))
        .average()
        .orElseThrow();
  }

  /** The small size takes the decoders' reduced paths. */
  @ParameterizedTest
  @MethodSource("cases")
  void eachGivesItsRightResultAtAnySize(String name, String right) throws IOException {
    for (int side : List.of(24, 224)) {
      if (right.contains("fails as")) {
        assertThatThrownBy(() -> decode("cases/" + name, side))
            .hasMessageContaining(right.endsWith("damaged") ? "damaged" : "not supported");
      } else if (right.startsWith("captured")) {
        assertThat(decode("cases/" + name, side).capturedAt().toString())
            .startsWith(right.substring("captured ".length()));
      } else {
        DecodedImage got = decode("cases/" + name, side);
        DecodedImage expected = decode(right.substring("looks like ".length()), side);
        assertThat(List.of(got.width(), got.height()))
            .containsExactly(expected.width(), expected.height());
        assertThat(difference(got.pixels(), expected.pixels())).isLessThan(side < 100 ? 4 : 3);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fade-in-%s.gif",
        "sensor-10-in-16-%s.png",
        "thermal-16-%s.png",
        "white-logo-%s.png"
      })
  void differentPicturesDoNotBecomeOneBlank(String names) throws IOException {
    Sketch first = new Sketch(decode("different/" + names.formatted(0), 64).pixels());
    Sketch second = new Sketch(decode("different/" + names.formatted(1), 64).pixels());

    assertThat(List.of(first.isFlat(), second.isFlat(), first.repeats(second))).containsOnly(false);
  }

  /** Each is a frame of the clock: red and blue above, and a grey of 120 below. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "fade-in.png",
        "fade-in.webp",
        "planar-32.tif",
        "tiled-float.tif",
        "palette-alpha.tif",
        "lossless.jpg",
        "xmp-turned.webp",
        "xmp-turned.png",
        "xmp-turned.tif"
      })
  void theSameFaultsInOtherFormats(String name) throws IOException {
    Pixels picture = decode(MediaFixtures.bytes(name), 32).pixels();

    assertThat(MediaFixtures.isRed(at(picture, 0.1, 0.1))).isTrue();
    assertThat(at(picture, 0.5, 0.8).getRed()).isCloseTo(120, within(3));
  }

  @ParameterizedTest
  @ValueSource(strings = {"white-logo.webp", "white-logo.gif", "white-logo.tif", "white-logo.avif"})
  void aWhiteLogoIsShownOnDarkGrey(String name) throws IOException {
    Pixels picture = decode(MediaFixtures.bytes(name), 32).pixels();

    assertThat(at(picture, 0.1, 0.1).getRed()).isGreaterThan(245);
    assertThat(at(picture, 0.8, 0.8).getRed()).isCloseTo(64, within(4));
  }

  @Test
  void aMiniHeifIsUnsupportedAndNotDamaged() {
    byte[] file = "\0\0\0\20ftypmif3avif\0\0\0\14mini\0\0\0\0".getBytes(ISO_8859_1);

    assertThatThrownBy(() -> decode(file, 8)).hasMessage("HEIF with a mini box is not supported");
  }
}
