package imgest.media.picture;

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

/** Turns pixels into the bytes of a picture file, which has no rotation or profile to apply. */
public final class PictureWriter {
  private static final float JPEG_QUALITY = 0.85f;

  /** Deflate's fastest level. Higher ones take several times as long, for a tenth fewer bytes. */
  private static final float FAST_PNG = 0.85f;

  private PictureWriter() {}

  static byte[] jpeg(Pixels pixels) {
    return write(pixels, "jpeg", JPEG_QUALITY);
  }

  public static byte[] png(Pixels pixels) {
    return write(pixels, "png", FAST_PNG);
  }

  private static byte[] write(Pixels pixels, String format, float quality) {
    BufferedImage image =
        new BufferedImage(pixels.width(), pixels.height(), BufferedImage.TYPE_3BYTE_BGR);
    // Data elements come in the order of the bands, which is red first.
    image.getRaster().setDataElements(0, 0, pixels.width(), pixels.height(), pixels.rgb());
    ImageWriter writer = ImageIO.getImageWritersByFormatName(format).next();
    ImageWriteParam settings = writer.getDefaultWriteParam();
    settings.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
    settings.setCompressionQuality(quality);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(file)) {
      writer.setOutput(out);
      writer.write(null, new IIOImage(image, null, null), settings);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      writer.dispose();
    }
    return file.toByteArray();
  }
}
