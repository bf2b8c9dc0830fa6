package imgest.media.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;

/** Compares the short cuts with FFmpeg's decoding of the whole file. */
class ReducedJpegCodecTest {
  private static final String METADATA = "javax_imageio_jpeg_image_1.0";

  private final Random random = new Random(1);

  /** Noise of a random strength gives blocks from empty to full. */
  private BufferedImage noise(int type) {
    BufferedImage picture =
        new BufferedImage(17 + random.nextInt(120), 17 + random.nextInt(120), type);
    int mask = ((1 << random.nextInt(9)) - 1) * 0x010101;
    for (int y = 0; y < picture.getHeight(); y++) {
      for (int x = 0; x < picture.getWidth(); x++) {
        picture.setRGB(x, y, (x << 17 | y << 9 | (x ^ y)) ^ (random.nextInt() & mask));
      }
    }
    return picture;
  }

  /** Writes it with a random quality, subsampling and restart interval. */
  private byte[] jpeg(BufferedImage picture, boolean progressive) throws IOException {
    ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
    ImageWriteParam settings = writer.getDefaultWriteParam();
    settings.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
    settings.setCompressionQuality(Math.min(1, 0.3f + random.nextFloat()));
    settings.setProgressiveMode(
        progressive ? ImageWriteParam.MODE_DEFAULT : ImageWriteParam.MODE_DISABLED);
    IIOMetadata metadata =
        writer.getDefaultImageMetadata(new ImageTypeSpecifier(picture), settings);
    IIOMetadataNode tree = (IIOMetadataNode) metadata.getAsTree(METADATA);
    IIOMetadataNode luma = (IIOMetadataNode) tree.getElementsByTagName("componentSpec").item(0);
    luma.setAttribute("HsamplingFactor", "" + (1 + random.nextInt(2)));
    luma.setAttribute("VsamplingFactor", "" + (1 + random.nextInt(2)));
    if (random.nextBoolean()) {
      IIOMetadataNode restart = new IIOMetadataNode("dri");
      restart.setAttribute("interval", "" + (1 + random.nextInt(9)));
      tree.getLastChild().insertBefore(restart, tree.getLastChild().getFirstChild());
    }
    metadata.setFromTree(METADATA, tree);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(file)) {
      writer.setOutput(out);
      writer.write(null, new IIOImage(picture, null, metadata), settings);
    }
    writer.dispose();
    return file.toByteArray();
  }

  private static boolean isOwn(byte[] file) {
    return BaselineJpeg.decode(file, JpegStream.walk(file, 0), 3).isPresent();
  }

  private static void assertAsFfmpeg(byte[] file, Header header) {
    for (int halvings = 2; halvings <= 3; halvings++) {
      Optional<Picture> actual = ReducedJpegCodec.decode(file, header, halvings);
      Optional<Picture> expected = ReducedJpegCodec.byFfmpeg(file, header, halvings);

      assertThat(actual.orElseThrow().pixels().rgb())
          .isEqualTo(expected.orElseThrow().pixels().rgb());
    }
  }

  @Test
  void baselineFilesGiveFfmpegsPixels() throws IOException {
    for (int trial = 0; trial < 150; trial++) {
      byte[] file = jpeg(noise(BufferedImage.TYPE_INT_RGB), false);

      assertThat(isOwn(file)).isTrue();
      assertAsFfmpeg(file, new JpegCodec(file).header());
    }
  }

  @Test
  void progressiveFilesLoseOnlyScansThatDoNotShow() throws IOException {
    for (int trial = 0; trial < 30; trial++) {
      byte[] file = jpeg(noise(BufferedImage.TYPE_INT_RGB), true);

      assertThat(isOwn(file)).isFalse();
      assertThat(JpegStream.walk(file, 0).withoutDetail(file).length).isLessThan(file.length);
      assertAsFfmpeg(file, new JpegCodec(file).header());
    }
  }

  @Test
  void greyFilesAreLeftToFfmpeg() throws IOException {
    byte[] file = jpeg(noise(BufferedImage.TYPE_BYTE_GRAY), false);

    assertThat(isOwn(file)).isFalse();
    assertAsFfmpeg(file, new JpegCodec(file).header());
  }

  @Test
  void samplesOfALimitedRangeAreLeftToFfmpeg() throws IOException {
    byte[] plain = jpeg(noise(BufferedImage.TYPE_INT_RGB), false);
    byte[] file = ArrayUtils.insert(2, plain, "\u00ff\u00fe\0\fCS=ITU601\0".getBytes(ISO_8859_1));

    assertThat(isOwn(file)).isFalse();
    assertAsFfmpeg(file, new JpegCodec(file).header());
  }

  @Test
  void aStepOfZeroIsDeclined() throws IOException {
    byte[] file = jpeg(noise(BufferedImage.TYPE_INT_RGB), false);
    for (JpegStream.Segment segment : JpegStream.walk(file, 0).segments()) {
      if (segment.marker() == 0xdb) {
        file[segment.start() + 1] = 0;
      }
    }

    assertThat(isOwn(file)).isFalse();
  }

  @Test
  void damageInTheFineScansDoesNotShowAtAnEighth() throws IOException {
    byte[] file = jpeg(noise(BufferedImage.TYPE_INT_RGB), true);
    Header header = new JpegCodec(file).header();
    byte[] sound = ReducedJpegCodec.byFfmpeg(file, header, 3).orElseThrow().pixels().rgb();
    List<JpegStream.Segment> segments = JpegStream.walk(file, 0).segments();
    JpegStream.Segment last = segments.get(segments.size() - 1);
    Arrays.fill(file, last.start() + last.length(), file.length - 2, (byte) 0xfe);

    assertThat(ReducedJpegCodec.decode(file, header, 3).orElseThrow().pixels().rgb())
        .isEqualTo(sound);
  }

  @Test
  void aFileThatIsCutIsDeclinedEvenIfItEndsInAMarker() throws IOException {
    for (int trial = 0; trial < 50; trial++) {
      byte[] file = jpeg(noise(BufferedImage.TYPE_INT_RGB), false);
      byte[] cut = Arrays.copyOf(file, file.length - 2 - random.nextInt(file.length / 2));
      assertThat(isOwn(cut)).isFalse();

      cut[cut.length - 2] = (byte) 0xff;
      cut[cut.length - 1] = (byte) 0xd9;
      assertThat(isOwn(cut)).isFalse();
    }
  }

  @Test
  void damagedDataIsDeclinedOrReadAsFfmpegReadsIt() throws IOException {
    int declined = 0;
    for (int trial = 0; trial < 200; trial++) {
      byte[] file = jpeg(noise(BufferedImage.TYPE_INT_RGB), false);
      Header header = new JpegCodec(file).header();
      int data =
          JpegStream.walk(file, 0).segments().stream()
              .mapToInt(s -> s.start() + s.length())
              .max()
              .orElseThrow();
      file[data + random.nextInt(file.length - 2 - data)] ^= (byte) (1 + random.nextInt(255));

      if (isOwn(file)) {
        assertAsFfmpeg(file, header);
      } else {
        declined++;
      }
    }
    assertThat(declined).isBetween(20, 180);
  }
}
