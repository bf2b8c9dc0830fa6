package imgest.media.picture;

import static imgest.media.MediaFixtures.at;
import static imgest.media.MediaFixtures.bytes;
import static imgest.media.MediaFixtures.isRed;
import static imgest.media.MediaFixtures.parts;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import imgest.api.Metadata;
import imgest.api.RunOptions;
import imgest.media.Framing;
import imgest.media.Pixels;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RawFormatsTest {
  private static byte[] jpeg(int width, int height) throws IOException {
    return TestImages.encode(TestImages.scene(width, height), "jpeg");
  }

  /** Writes a TIFF directory that says "turned", a capture time, and then the further content. */
  private static byte[] tiff(String signature, byte[]... content) {
    ByteBuffer head =
        Bytes.littleEndian(new byte[100])
            .put(signature.getBytes(ISO_8859_1))
            .putInt(8)
            .putShort((short) 3);
    head.putShort((short) 274).putShort((short) 3).putInt(1).putInt(6);
    head.putShort((short) 36867).putShort((short) 2).putInt(20).putInt(50);
    head.putShort((short) 50706).putShort((short) 1).putInt(4).putInt(0x0401);
    head.putInt(0).put("2024:05:17 09:30:00".getBytes(ISO_8859_1));
    return AvifBuilder.join(head.array(), AvifBuilder.join(content));
  }

  private static Metadata facts(byte[] file) {
    return parts("a.raw", file, new RunOptions()).get(0).columns().metadata();
  }

  @ParameterizedTest
  @ValueSource(strings = {"II*\0", "IIRO"})
  void theLargestPreviewIsTurnedAsTheRawFileSays(String signature) throws IOException {
    byte[] noise = new byte[200_000];
    new Random(1).nextBytes(noise);

    Metadata facts =
        facts(tiff(signature, jpeg(160, 120), noise, jpeg(600, 400), jpeg(300, 200), noise));

    assertThat(List.of(facts.imageFormat(), facts.imageWidth(), facts.imageHeight()))
        .containsExactly("raw", 400, 600);
    assertThat(facts.capturedAt()).isEqualTo("2024-05-17T09:30:00");
  }

  @Test
  void aThumbnailOrACutPreviewIsNotEnough() throws IOException {
    byte[] large = jpeg(600, 400);
    byte[] file = tiff("II*\0", jpeg(160, 120), Arrays.copyOf(large, large.length / 2));

    assertThatThrownBy(() -> facts(file)).hasMessageContaining("no whole JPEG preview");
  }

  @Test
  void jpeg2000IsReadWholeOrReduced() throws IOException {
    byte[] file = bytes("scene.jp2");
    Framing small =
        new Framing(Framing.Span.whole(12), Framing.Span.whole(8), Framing.Filter.BILINEAR);

    for (Pixels picture :
        List.of(
            parts("scene.jp2").get(0).picture(),
            ImageDecoder.decode(file, (width, height) -> small).pixels())) {
      assertThat(isRed(at(picture, 0.1, 0.1))).isTrue();
      assertThat(at(picture, 0.5, 0.9).getRed()).isCloseTo(120, within(2));
    }
    assertThatThrownBy(() -> facts(Arrays.copyOf(file, file.length * 2 / 3)))
        .hasMessageContaining("cut short");
  }

  @Test
  void aPsdGivesItsFlattenedPicture() {
    // Two pixels, red and blue, as three plain planes after three empty sections.
    byte[] file =
        ByteBuffer.allocate(46)
            .put("8BPS\0\1".getBytes(ISO_8859_1))
            .position(12)
            .putShort((short) 3)
            .putInt(1)
            .putInt(2)
            .putShort((short) 8)
            .putShort((short) 3)
            .position(40)
            .put(new byte[] {-1, 0, 0, 0, 0, -1})
            .array();

    assertThat(parts("a.psd", file, new RunOptions()).get(0).picture().rgb())
        .containsExactly(-1, 0, 0, 0, 0, -1);
  }
}
