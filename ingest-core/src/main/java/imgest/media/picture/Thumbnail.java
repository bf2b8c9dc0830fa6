package imgest.media.picture;

import imgest.media.Framing;
import imgest.media.Pixels;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Makes a small upright JPEG of a picture, which holds nothing of the file but its pixels. */
public final class Thumbnail {
  private static final float QUALITY = 0.85f;

  private Thumbnail() {}

  /**
   * Fits the picture into a square of this side, never enlarging it.
   *
   * @throws ImgestException as {@link ImageDecoder#decode} does
   */
  public static byte[] jpeg(byte[] file, int side) {
    Pixels pixels = ImageDecoder.decode(file, (width, height) -> fit(width, height, side)).pixels();
    BufferedImage picture =
        new BufferedImage(pixels.width(), pixels.height(), BufferedImage.TYPE_3BYTE_BGR);
    picture.getRaster().setDataElements(0, 0, pixels.width(), pixels.height(), pixels.rgb());
    ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
    ImageWriteParam settings = writer.getDefaultWriteParam();
    settings.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
    settings.setCompressionQuality(QUALITY);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
      writer.setOutput(out);
      writer.write(null, new IIOImage(picture, null, null), settings);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      writer.dispose();
    }
    return bytes.toByteArray();
  }

  private static Framing fit(int width, int height, int side) {
    double scale = Math.min(1, (double) side / Math.max(width, height));
    return new Framing(span(width, scale), span(height, scale), Framing.Filter.BICUBIC);
  }

  private static Framing.Span span(int length, double scale) {
    return Framing.Span.whole((int) Math.max(1, Math.round(length * scale)));
  }
}
