package imgest.media.picture;

import static imgest.media.picture.TestImages.meanDifference;
import static imgest.media.picture.TestImages.scene;
import static imgest.media.picture.TestImages.small;
import static imgest.media.picture.TestImages.whole;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.media.Framing;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.bytedeco.ffmpeg.global.avutil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeifTest {
  private static final BufferedImage SCENE = scene(150, 100);

  private static void assertShows(AvifBuilder file, BufferedImage expected) throws IOException {
    assertThat(meanDifference(whole(file.build()), whole(expected))).isLessThan(2);
  }

  @ParameterizedTest
  @CsvSource({"1,0,", "2,0,1", "3,2,", "4,0,0", "5,1,0", "6,3,", "7,1,1", "8,1,"})
  void propertiesTurnThePictureAndExifDoesNotTurnItAgain(int orientation, byte turns, Byte axis)
      throws IOException {
    AvifBuilder file =
        AvifBuilder.tiled(ImageDecoderTest.stored(SCENE, orientation), 64)
            .withProperty("irot", new byte[] {turns})
            .withExif(TestImages.exif(orientation, "2024:05:17 09:30:15"));
    if (axis != null) {
      file.withProperty("imir", new byte[] {axis});
    }
    assertShows(file, SCENE);
    assertThat(small(file.build()).capturedAt()).isEqualTo("2024-05-17T09:30:15");
  }

  @Test
  void theCropAppliesBeforeOrAfterTurning() throws IOException {
    BufferedImage part = SCENE.getSubimage(60, 10, 80, 40);
    byte[] crop = AvifBuilder.ints(80, 1, 40, 1, 50, 2, -20, 1);
    assertShows(AvifBuilder.tiled(SCENE, 64).withProperty("clap", crop), part);
    assertShows(
        AvifBuilder.of(ImageDecoderTest.stored(SCENE, 6))
            .withProperty("irot", new byte[] {3})
            .withProperty("clap", crop),
        part);
  }

  @ParameterizedTest
  @CsvSource({
    "yuv420p,1,false",
    "yuv420p,1,true",
    "yuv422p,6,false",
    "yuv420p10le,9,false",
    "yuv444p10le,9,true",
    "yuv444p12le,6,true",
    "gbrp,0,true"
  })
  void depthMatrixAndRangeAreHonoured(String format, int matrix, boolean fullRange)
      throws IOException {
    assertShows(
        AvifBuilder.of(
            SCENE, avutil.av_get_pix_fmt(format), new ColourCoding(1, 13, matrix, fullRange)),
        SCENE);
  }

  /** The crops allow tiles to be shrunk by 4, by 2, and not at all. */
  @ParameterizedTest
  @CsvSource({"256, 200, 24", "254, 202, 22", "255, 201, 21"})
  void aLargePictureIsShrunkTileByTile(int width, int height, int left) throws IOException {
    BufferedImage large = scene(300, 240);
    int top = 8;
    byte[] crop =
        AvifBuilder.ints(width, 1, height, 1, 2 * left + width - 300, 2, 2 * top + height - 240, 2);
    Framing.Span side = Framing.Span.whole(16);
    BiFunction<Integer, Integer, Framing> tiny =
        (w, h) -> new Framing(side, side, Framing.Filter.BICUBIC);
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    ImageIO.write(large.getSubimage(left, top, width, height), "png", png);

    DecodedImage image =
        ImageDecoder.decode(AvifBuilder.tiled(large, 64).withProperty("clap", crop).build(), tiny);

    assertThat(image.width()).isEqualTo(width);
    assertThat(
            meanDifference(image.pixels(), ImageDecoder.decode(png.toByteArray(), tiny).pixels()))
        .isLessThan(2);
  }

  @Test
  void transparencyIsWhite() throws IOException {
    BufferedImage fading = TestImages.fadingScene(150, 100);
    assertShows(AvifBuilder.tiled(SCENE, 64).withAlphaOf(fading), fading);
  }

  @Test
  void wideGamutsAndProfilesBecomeSrgb() throws IOException {
    // Display P3 (200, 100, 50) is sRGB (215, 93, 31).
    ColourCoding p3 = new ColourCoding(12, 13, 6, true);
    assertShows(AvifBuilder.of(flat(0xc86432), avutil.AV_PIX_FMT_YUV444P, p3), flat(0xd75d1f));
    byte[] linear = ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData();
    assertShows(
        AvifBuilder.of(flat(0x373737)).withProperty("colr", "prof".getBytes(UTF_8), linear),
        flat(0x808080));
  }

  @Test
  void aTileLargerThanStatedIsNotDecoded() {
    byte[] tile = NativeEncoder.av1(scene(512, 512), avutil.AV_PIX_FMT_YUV420P, AvifBuilder.SRGB);
    assertThatThrownBy(() -> whole(AvifBuilder.grid(64, 64, 64, List.of(tile)).build()))
        .hasMessageStartingWith("damaged AVIF");
  }

  private static BufferedImage flat(int rgb) {
    BufferedImage image = new BufferedImage(16, 16, BufferedImage.TYPE_INT_RGB);
    image.setRGB(0, 0, 16, 16, IntStream.generate(() -> rgb).limit(16).toArray(), 0, 0);
    return image;
  }
}
