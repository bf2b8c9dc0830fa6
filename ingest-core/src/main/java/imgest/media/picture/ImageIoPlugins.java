package imgest.media.picture;

import com.twelvemonkeys.imageio.plugins.jpeg.JPEGImageReaderSpi;
import com.twelvemonkeys.imageio.plugins.tiff.TIFFImageReaderSpi;
import java.util.List;
import javax.imageio.spi.IIORegistry;
import javax.imageio.spi.ImageReaderSpi;
import javax.imageio.spi.ServiceRegistry;

/**
 * The ImageIO readers, chosen by class. What the shared registry offers first depends on the class
 * path, and on which class loader touched ImageIO first.
 */
final class ImageIoPlugins {
  static final ImageReaderSpi PNG = ofJdk("com.sun.imageio.plugins.png.PNGImageReaderSpi");
  static final ImageReaderSpi BMP = ofJdk("com.sun.imageio.plugins.bmp.BMPImageReaderSpi");
  static final ImageReaderSpi JPEG = jpeg();
  static final ImageReaderSpi TIFF = new TIFFImageReaderSpi();
  static final ImageReaderSpi JDK_TIFF = ofJdk("com.sun.imageio.plugins.tiff.TIFFImageReaderSpi");

  private ImageIoPlugins() {}

  /** TwelveMonkeys' reader wraps the JDK's, which it looks up in the registry that it joins. */
  private static ImageReaderSpi jpeg() {
    ServiceRegistry own = new ServiceRegistry(List.<Class<?>>of(ImageReaderSpi.class).iterator());
    own.registerServiceProvider(ofJdk("com.sun.imageio.plugins.jpeg.JPEGImageReaderSpi"));
    ImageReaderSpi plugin = new JPEGImageReaderSpi();
    own.registerServiceProvider(plugin);
    return plugin;
  }

  private static ImageReaderSpi ofJdk(String className) {
    return IIORegistry.getDefaultInstance()
        .getServiceProviders(
            ImageReaderSpi.class, plugin -> plugin.getClass().getName().equals(className), false)
        .next();
  }
}
