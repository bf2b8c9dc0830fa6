package imgest.model.remote;

import imgest.media.Pixels;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Pixels as a request carries them: lossless, and with no rotation or profile left to apply. */
public final class Png {
  /** Deflate's fastest level. Higher ones take several times as long, for a tenth fewer bytes. */
  private static final float FAST = 0.85f;

  private Png() {}

  public static String base64(Pixels pixels) {
    BufferedImage image =
        new BufferedImage(pixels.width(), pixels.height(), BufferedImage.TYPE_3BYTE_BGR);
    // Data elements come in the order of the bands, which is red first.
    image.getRaster().setDataElements(0, 0, pixels.width(), pixels.height(), pixels.rgb());
    ImageWriter writer = ImageIO.getImageWritersByFormatName("png").next();
    ImageWriteParam speed = writer.getDefaultWriteParam();
    speed.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
    speed.setCompressionQuality(FAST);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(file)) {
      writer.setOutput(out);
      writer.write(null, new IIOImage(image, null, null), speed);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      writer.dispose();
    }
    return Base64.getEncoder().encodeToString(file.toByteArray());
  }
}
