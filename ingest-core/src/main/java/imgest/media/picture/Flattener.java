package imgest.media.picture;

import imgest.media.Pixels;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;

/**
 * Turns any decoded image into 8-bit RGB. It reads the samples, since {@code getRGB} takes grey for
 * linear light and would brighten it.
 */
public final class Flattener {
  private Flattener() {}

  public static Pixels onWhite(BufferedImage image) {
    return flatten(image, Backdrop.WHITE, Double.NaN);
  }

  /** Takes the value that stands for a gap in a deep picture, or NaN. */
  static Pixels flatten(BufferedImage image, Backdrop backdrop, double noData) {
    int width = image.getWidth();
    int height = image.getHeight();
    Raster raster = image.getRaster();
    if (image.getType() == BufferedImage.TYPE_3BYTE_BGR) {
      // Data elements come in the order of the bands, which is red first.
      return new Pixels(width, height, (byte[]) raster.getDataElements(0, 0, width, height, null));
    }
    ColorModel model = image.getColorModel();
    int colours = model.getNumColorComponents();
    Inks inks = colours == 4 ? new Inks(model.getColorSpace(), width) : null;
    boolean deep =
        !(model instanceof IndexColorModel) && model.getComponentSize(0) > 8 && inks == null;
    Levels levels = deep ? Levels.of(raster, colours, model.getComponentSize(0), noData) : null;
    int bands = raster.getNumBands();
    boolean premultiplied = model.isAlphaPremultiplied();
    byte[] rgb = new byte[width * height * 3];
    int[] samples = new int[width * bands];
    double[] row = new double[deep ? width : 0];
    int[] rgba = new int[4];
    for (int y = 0; y < height; y++) {
      readRow(model, raster, y, samples);
      for (int band = 0; levels != null && band < colours; band++) {
        raster.getSamples(0, y, width, 1, band, row);
        for (int x = 0; x < width; x++) {
          samples[x * bands + band] = levels.toByte(row[x]);
        }
      }
      if (inks != null) {
        inks.toRgb(samples, bands);
      }
      for (int x = 0; x < width; x++) {
        read(model, samples, x * bands, rgba);
        for (int channel = 0; channel < 3; channel++) {
          int sample = premultiplied ? Backdrop.straight(rgba[channel], rgba[3]) : rgba[channel];
          rgb[3 * (y * width + x) + channel] = (byte) backdrop.blend(sample, rgba[3]);
        }
      }
    }
    return new Pixels(width, height, rgb);
  }

  /** Reads palette indices as they are, and other samples as 8 bits. */
  private static void readRow(ColorModel model, Raster raster, int y, int[] samples) {
    int type = raster.getTransferType();
    if (type == DataBuffer.TYPE_FLOAT || type == DataBuffer.TYPE_DOUBLE) {
      float[] fractions = raster.getPixels(0, y, raster.getWidth(), 1, (float[]) null);
      for (int i = 0; i < samples.length; i++) {
        samples[i] = Math.max(0, Math.min(255, Math.round(255 * fractions[i])));
      }
      return;
    }
    raster.getPixels(0, y, raster.getWidth(), 1, samples);
    if (model instanceof IndexColorModel) {
      return;
    }
    int bands = raster.getNumBands();
    for (int band = 0; band < model.getNumComponents(); band++) {
      int bits = model.getComponentSize(band);
      int lowest = type == DataBuffer.TYPE_SHORT ? Short.MIN_VALUE : 0;
      for (int i = band; bits != 8 && i < samples.length; i += bands) {
        samples[i] =
            bits > 8 ? (samples[i] - lowest) >>> (bits - 8) : samples[i] * 255 / ((1 << bits) - 1);
      }
    }
  }

  private static void read(ColorModel model, int[] samples, int at, int[] rgba) {
    if (model instanceof IndexColorModel palette) {
      int argb = palette.getRGB(samples[at]);
      rgba[0] = (argb >> 16) & 0xff;
      rgba[1] = (argb >> 8) & 0xff;
      rgba[2] = argb & 0xff;
      rgba[3] = argb >>> 24;
      return;
    }
    int colours = model.getNumColorComponents();
    for (int channel = 0; channel < 3; channel++) {
      rgba[channel] = samples[at + (colours == 1 ? 0 : channel)];
    }
    rgba[3] = model.hasAlpha() ? samples[at + colours] : 255;
  }
}
