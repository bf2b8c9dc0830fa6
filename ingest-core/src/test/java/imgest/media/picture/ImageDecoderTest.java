package imgest.media.picture;

import static imgest.media.picture.TestImages.encode;
import static imgest.media.picture.TestImages.meanDifference;
import static imgest.media.picture.TestImages.scene;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.media.CaptureTime;
import imgest.media.Framing;
import imgest.media.Framing.Filter;
import imgest.media.Framing.Span;
import imgest.media.Pixels;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageDecoderTest {
  private static final String TIME = "2024:05:17 09:30:15";

  /** Off centre, so that a crop taken from the wrong side shows. */
  private static DecodedImage decode(byte[] file) {
    return ImageDecoder.decode(
        file, (w, h) -> new Framing(new Span(60, 3, 32), new Span(40, 11, 24), Filter.BICUBIC));
  }

  /** Returns what a camera stores for the upright picture, by the EXIF standard's table. */
  static BufferedImage stored(BufferedImage upright, int orientation) {
    int w = upright.getWidth();
    int h = upright.getHeight();
    BufferedImage stored =
        new BufferedImage(orientation > 4 ? h : w, orientation > 4 ? w : h, upright.getType());
    for (int y = 0; y < h; y++) {
      for (int x = 0; x < w; x++) {
        int right = w - 1 - x;
        int bottom = h - 1 - y;
        int[][] places = {
          {x, y},
          {right, y},
          {right, bottom},
          {x, bottom},
          {y, x},
          {y, right},
          {bottom, right},
          {bottom, x}
        };
        stored.setRGB(places[orientation - 1][0], places[orientation - 1][1], upright.getRGB(x, y));
      }
    }
    return stored;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void everyOrientationComesOutUpright(int orientation) throws IOException {
    // The first is decoded whole, the second at an eighth, with partial blocks at its edges.
    for (BufferedImage upright : List.of(scene(150, 100), scene(1001, 667))) {
      Pixels expected = decode(encode(upright, "png")).pixels();
      byte[] exif = TestImages.exif(orientation, TIME);
      BufferedImage stored = stored(upright, orientation);
      for (byte[] file :
          List.of(
              TestImages.withSegment(encode(stored, "jpeg"), 1, "Exif\0\0", exif),
              TestImages.withChunk(encode(stored, "png"), "eXIf", exif),
              Samples.animatedWebp(
                  stored.getWidth(), stored.getHeight(), 0, stored, Samples.chunk("EXIF", exif)),
              TestImages.tiffWithExif(stored, orientation, TIME))) {
        DecodedImage decoded = decode(file);
        assertThat(meanDifference(decoded.pixels(), expected)).isLessThan(2);
        assertThat(decoded.width()).isEqualTo(upright.getWidth());
        assertThat(decoded.height()).isEqualTo(upright.getHeight());
        assertThat(decoded.capturedAt()).isEqualTo(LocalDateTime.of(2024, 5, 17, 9, 30, 15));
      }
    }
  }

  @Test
  void largeJpegsAreDecodedSmallWithoutAliasing() throws IOException {
    BufferedImage stripes = new BufferedImage(1600, 1200, BufferedImage.TYPE_BYTE_GRAY);
    for (int y = 0; y < 1200; y++) {
      for (int x = 0; x < 1600; x += 2) {
        stripes.getRaster().setSample(x, y, 0, 255);
      }
    }
    for (byte[] file : List.of(encode(stripes, "jpeg"), TestImages.progressiveJpeg(stripes))) {
      Pixels reduced =
          ReducedJpegCodec.decode(file, new JpegCodec(file).header(), 3).orElseThrow().pixels();
      assertThat(reduced.width()).isEqualTo(200);
      for (byte sample : reduced.rgb()) {
        assertThat(sample & 0xff).isBetween(122, 133);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"100, false", "100, true", "1200, false", "1200, true"})
  void aCutJpegFailsButOneWithoutItsEndMarkerDoesNot(int side, boolean progressive)
      throws IOException {
    byte[] whole =
        progressive
            ? TestImages.progressiveJpeg(scene(side, side))
            : encode(scene(side, side), "jpeg");
    assertThatThrownBy(() -> decode(Arrays.copyOf(whole, whole.length * 6 / 10)))
        .hasMessageContaining("cut short");
    assertThat(
            meanDifference(
                decode(Arrays.copyOf(whole, whole.length - 2)).pixels(), decode(whole).pixels()))
        .isLessThan(2);
  }

  @Test
  void otherBadFilesGetTheirReason() throws IOException {
    byte[] png = encode(scene(300, 200), "png");
    assertThatThrownBy(() -> decode(new byte[0])).hasMessage("the file is empty");
    assertThatThrownBy(() -> decode("<html>Not found</html>".getBytes(UTF_8)))
        .hasMessage("its content is HTML/text, not an image");
    assertThatThrownBy(() -> decode(Arrays.copyOf(png, png.length / 2)))
        .hasMessageContaining("cut short");
    ByteBuffer.wrap(png).putInt(16, 30_000).putInt(20, 30_000);
    assertThatThrownBy(() -> decode(png))
        .hasMessageContainingAll("30000x30000", "--max-megapixels");
  }

  @ParameterizedTest
  @CsvSource({
    "BYTE_GRAY, 10, 100, 100",
    "USHORT_GRAY, 11, 25700, 100",
    "BYTE_BINARY, 12, 1, 255",
    "transparent, 6, 0, 255",
    "half-transparent, 6, 128, 191"
  })
  void samplesKeepTheirValuesAndTransparencyIsWhite(String name, int type, int sample, int expected)
      throws IOException {
    BufferedImage image = new BufferedImage(1, 1, type);
    image.getRaster().setPixel(0, 0, new int[] {sample, sample, sample, sample});
    for (byte value : decode(encode(image, "png")).pixels().rgb()) {
      assertThat(value & 0xff).as(name).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {64, 1024})
  void anEmbeddedProfileIsApplied(int side) throws IOException {
    BufferedImage grey = new BufferedImage(side, side, BufferedImage.TYPE_3BYTE_BGR);
    Arrays.fill(((DataBufferByte) grey.getRaster().getDataBuffer()).getData(), (byte) 55);
    byte[] linear = ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData();
    ByteArrayOutputStream chunk = new ByteArrayOutputStream();
    chunk.write("p\0\0".getBytes(UTF_8));
    try (OutputStream deflating = new java.util.zip.DeflaterOutputStream(chunk)) {
      deflating.write(linear);
    }
    for (byte[] file :
        List.of(
            TestImages.withSegment(encode(grey, "jpeg"), 2, "ICC_PROFILE\0\1\1", linear),
            TestImages.withChunk(encode(grey, "png"), "iCCP", chunk.toByteArray()))) {
      // Linear light of 55/255 is 128 in sRGB.
      assertThat(decode(file).pixels().rgb()[0] & 0xff).isBetween(126, 130);
    }
  }

  @Test
  void aProfileIsAppliedOnceFromPartsInAnyOrderAndAfterStrayBytes() throws IOException {
    byte[] plain = encode(scene(80, 60), "jpeg");
    byte[] linear = ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData();
    byte[] whole = TestImages.withSegment(plain, 2, "ICC_PROFILE\0\1\1", linear);
    // Each segment goes in ahead of those that are there.
    byte[] swapped =
        TestImages.withSegment(
            TestImages.withSegment(plain, 2, "ICC_PROFILE\0\1\2", Arrays.copyOf(linear, 200)),
            2,
            "ICC_PROFILE\0\2\2",
            Arrays.copyOfRange(linear, 200, linear.length));
    int afterJfif = 4 + ByteBuffer.wrap(whole).getShort(4);
    byte[] stray = ArrayUtils.insert(afterJfif, whole, new byte[3]);

    byte[] expected = decode(whole).pixels().rgb();
    assertThat(expected).isNotEqualTo(decode(plain).pixels().rgb());
    assertThat(decode(swapped).pixels().rgb()).isEqualTo(expected);
    assertThat(decode(stray).pixels().rgb()).isEqualTo(expected);
  }

  /** The profiles are all of one length, and more than are remembered. */
  @Test
  void eachPictureGetsItsOwnProfile() throws IOException {
    BufferedImage grey = new BufferedImage(64, 64, BufferedImage.TYPE_3BYTE_BGR);
    Arrays.fill(((DataBufferByte) grey.getRaster().getDataBuffer()).getData(), (byte) 128);
    byte[] plain = encode(grey, "jpeg");
    Random random = new Random(1);
    for (int turn = 0; turn < 40; turn++) {
      double gamma = 1 + random.nextInt(12) / 8.0;
      ICC_Profile profile =
          ICC_Profile.getInstance(ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData());
      ByteBuffer curve = ByteBuffer.allocate(14).put("curv".getBytes(UTF_8)).putInt(0).putInt(1);
      profile.setData(ICC_Profile.icSigGreenTRCTag, curve.putShort((short) (256 * gamma)).array());
      byte[] file = TestImages.withSegment(plain, 2, "ICC_PROFILE\0\1\1", profile.getData());

      double inSrgb = 1.055 * Math.pow(128 / 255.0, gamma / 2.4) - 0.055;
      assertThat(decode(file).pixels().rgb()[1] & 0xff)
          .isBetween((int) (255 * inSrgb) - 1, (int) (255 * inSrgb) + 2);
    }
  }

  @Test
  void damagedMetadataFailsNoPicture() throws IOException {
    byte[] clean = encode(scene(800, 600), "jpeg");
    byte[] noise = new byte[300];
    new Random(1).nextBytes(noise);
    byte[] file =
        TestImages.withSegment(
            TestImages.withSegment(clean, 1, "Exif\0\0", noise), 2, "ICC_PROFILE\0\1\1", noise);
    assertThat(decode(file).pixels().rgb()).isEqualTo(decode(clean).pixels().rgb());
  }

  @ParameterizedTest
  @CsvSource({
    "2024-05-17T09:30:15, 2024-05-17T09:30:15",
    "2024/05/17 09:30, 2024-05-17T09:30",
    "0000:00:00 00:00:00,",
    "2024:13:40 09:30:15,",
    "'    :  :  ',"
  })
  void captureTimesAsPeopleWriteThem(String text, LocalDateTime expected) {
    assertThat(CaptureTime.parse(text)).isEqualTo(expected);
  }
}
