package imgest.media.picture;

import static imgest.media.picture.TestImages.encode;
import static imgest.media.picture.TestImages.meanDifference;
import static imgest.media.picture.TestImages.scene;
import static imgest.media.picture.TestImages.small;
import static imgest.media.picture.TestImages.whole;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.twelvemonkeys.imageio.plugins.jpeg.JPEGImageReaderSpi;
import com.twelvemonkeys.imageio.plugins.tiff.TIFFImageReaderSpi;
import imgest.api.ErrorCode;
import imgest.media.Pixels;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.imageio.spi.IIORegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FormatsTest {
  static Stream<Map.Entry<String, byte[]>> samples() throws IOException {
    return Samples.all().entrySet().stream();
  }

  @ParameterizedTest
  @MethodSource("samples")
  void eachKindShowsTheSceneAndFailsWhenCut(Map.Entry<String, byte[]> sample) throws IOException {
    byte[] file = sample.getValue();
    DecodedImage decoded = small(file);
    assertThat(sample.getKey()).startsWith(decoded.format());
    assertThat(
            meanDifference(
                decoded.pixels(),
                small(encode(scene(Samples.WIDTH, Samples.HEIGHT), "png")).pixels()))
        .as(sample.getKey())
        .isLessThan(sample.getKey().equals("gif") ? 8 : 4);
    assertThat(ImageDecoder.looksLikeImage(Arrays.copyOf(file, 64))).isTrue();
    assertThatThrownBy(() -> small(Arrays.copyOf(file, file.length * 6 / 10)), sample.getKey())
        .hasMessageContaining("cut short");
    assertThatThrownBy(() -> ImageDecoder.decode(file, TestImages::framing, 5000))
        .hasFieldOrPropertyWithValue("code", ErrorCode.IMAGE_TOO_LARGE)
        .hasMessageContainingAll("0.005 megapixels", "--max-megapixels");
  }

  @Test
  void transparencyIsWhiteInEveryFormat() throws IOException {
    BufferedImage fading = TestImages.fadingScene(96, 64);
    BufferedImage premultiplied = TestImages.fadingScene(96, 64);
    premultiplied.coerceData(true);
    for (byte[] file :
        List.of(
            NativeEncoder.webp(fading, 0),
            NativeEncoder.webp(fading, 1),
            Samples.animatedWebp(96, 64, 0, fading),
            Samples.tiff(fading, "LZW", 0),
            Samples.tiff(premultiplied, "LZW", 0))) {
      assertThat(meanDifference(whole(file), whole(fading))).isLessThan(2);
    }
    BufferedImage clear = new BufferedImage(4, 4, BufferedImage.TYPE_INT_ARGB);
    assertThat(whole(encode(clear, "gif")).rgb()).containsOnly(-1);
  }

  @Test
  void aPngMayLackItsEndChunkButNoPixels() throws IOException {
    BufferedImage noise = new BufferedImage(200, 200, BufferedImage.TYPE_INT_RGB);
    noise.setRGB(0, 0, 200, 200, new Random(1).ints(200 * 200).toArray(), 0, 200);
    byte[] png = encode(noise, "png");
    for (int lost : List.of(1, 4, 12)) {
      assertThat(whole(Arrays.copyOf(png, png.length - lost)).rgb()).isEqualTo(whole(png).rgb());
    }
    int secondPixelChunk = 33 + 12 + ByteBuffer.wrap(png).getInt(33);
    assertThatThrownBy(() -> whole(Arrays.copyOf(png, secondPixelChunk)))
        .hasMessageContaining("cut short");
  }

  @ParameterizedTest
  @CsvSource({
    // The types are DataBuffer's: 3 is int and 4 is float.
    "3, 1000, 1200, 2000, 255",
    "4, -50, 50, 450, 255",
    "4, 0, 0.2, 0.4, 102"
  })
  void measurementsAreStretchedOverTheirOwnRange(
      int type, float low, float middle, float high, int brightest) throws IOException {
    ColorModel grey =
        new ComponentColorModel(
            ColorSpace.getInstance(ColorSpace.CS_GRAY), false, false, ColorModel.OPAQUE, type);
    WritableRaster samples = grey.createCompatibleWritableRaster(3, 1);
    samples.setPixels(0, 0, 3, 1, new float[] {low, middle, high});

    byte[] rgb =
        whole(Samples.tiff(new BufferedImage(grey, samples, false, null), "Deflate", 0)).rgb();

    assertThat(List.of(rgb[0] & 0xff, rgb[3] & 0xff, rgb[6] & 0xff))
        .containsExactly(0, 51, brightest);
  }

  @Test
  void anEmptyScannedPageIsNotTakenForDamage() throws IOException {
    BufferedImage page = new BufferedImage(4960, 7016, BufferedImage.TYPE_BYTE_BINARY);
    assertThat(small(Samples.tiff(page, "CCITT T.6", 7024)).pixels().rgb()).containsOnly(0);
  }

  @Test
  void aFirstFrameKeepsItsPlaceOnTheScreen() throws IOException {
    BufferedImage screen = new BufferedImage(96, 64, BufferedImage.TYPE_4BYTE_ABGR);
    BufferedImage frame = TestImages.fadingScene(60, 50);
    screen.getRaster().setRect(20, 0, frame.getRaster());
    assertThat(meanDifference(whole(Samples.animatedWebp(96, 64, 20, frame)), whole(screen)))
        .isLessThan(2);
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "1, 20000", "20000, 1"})
  void tinyAndThinPicturesWork(int width, int height) throws IOException {
    BufferedImage black = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
    for (String format : List.of("jpeg", "png", "gif", "bmp", "tiff")) {
      DecodedImage decoded = small(encode(black, format));
      assertThat(List.of(decoded.width(), decoded.height())).containsExactly(width, height);
      assertThat(decoded.pixels().rgb()).as(format).containsOnly(0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ff0a0000, JPEG XL",
    "0000000c4a584c200d0a870a, JPEG XL",
    "3c737667203e, SVG",
    "50360a3120310a, Netpbm"
  })
  void unsupportedFormatsAreNamed(String hex, String name) {
    byte[] file = HexFormat.of().parseHex(hex);
    assertThat(ImageDecoder.looksLikeImage(file)).isTrue();
    assertThatThrownBy(() -> small(file)).hasMessage(name + " is not supported");
  }

  @Test
  void otherFilesDoNotLookLikeImages() {
    for (String start :
        List.of(
            "",
            "BMW service history, 2019",
            "<!DOCTYPE html>",
            "\0\0\0\24ftypqt  \0\0\0\0qt  ",
            "\0\0\0\20ftypisom\0\0\0\0heic",
            "RIFF\0\0\0\0AVI ",
            "II*\0\20\0\0\0CR\2\0",
            "%PDF-1.7",
            "PK\3\4")) {
      assertThat(ImageDecoder.looksLikeImage(start.getBytes(ISO_8859_1))).as(start).isFalse();
    }
  }

  @Test
  void theRegistrysOrderChangesNothing() throws IOException {
    Map<String, byte[]> files = Samples.all();
    Map<String, byte[]> expected = new HashMap<>();
    files.forEach((name, file) -> expected.put(name, whole(file).rgb()));
    IIORegistry registry = IIORegistry.getDefaultInstance();
    try {
      registry.deregisterServiceProvider(
          registry.getServiceProviderByClass(JPEGImageReaderSpi.class));
      registry.deregisterServiceProvider(
          registry.getServiceProviderByClass(TIFFImageReaderSpi.class));
      files.forEach(
          (name, file) -> assertThat(whole(file).rgb()).as(name).isEqualTo(expected.get(name)));
    } finally {
      ImageIO.scanForPlugins();
    }
  }

  @Test
  void filesFromOtherProgramsDecodeOrAreNamedAsUnsupported() throws IOException {
    Path folder = Path.of(System.getProperty("imgest.project"), "../shared/images/formats");
    assumeTrue(Files.isDirectory(folder), "there are no sample files at " + folder);
    Pixels upright = small(Files.readAllBytes(folder.resolve("jpeg/orientation-1.jpg"))).pixels();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.filter(Files::isRegularFile).toList()) {
        byte[] file = Files.readAllBytes(path);
        String name = path.getFileName().toString();
        if (name.endsWith(".jxl") || name.equals("arithmetic.jpg")) {
          assertThatThrownBy(() -> small(file))
              .hasMessageMatching("(JPEG XL|arithmetic-coded JPEG) is not supported");
        } else if (name.startsWith("orientation-")) {
          assertThat(meanDifference(small(file).pixels(), upright)).as(name).isLessThan(3);
        } else {
          String format = path.getParent().getFileName().toString().replace("mpo", "jpeg");
          assertThat(small(file).format()).as(name).isEqualTo(format);
        }
      }
    }
  }
}
