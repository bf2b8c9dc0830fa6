package imgest.media.picture;

import imgest.media.Pixels;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/**
 * Turns any decoded image into 8-bit RGB, with transparency on white. It reads the samples, since
 * {@code getRGB} takes grey for linear light and would brighten it.
 */
public final class Flattener {
  private Flattener() {}

  public static Pixels onWhite(BufferedImage image) {
    int width = image.getWidth();
    int height = image.getHeight();
    Raster raster = image.getRaster();
    if (image.getType() == BufferedImage.TYPE_3BYTE_BGR) {
      // Data elements come in the order of the bands, which is red first.
      return new Pixels(width, height, (byte[]) raster.getDataElements(0, 0, width, height, null));
    }
    ColorModel model = image.getColorModel();
    if (raster.getNumBands() == 1 && raster.getSampleModel().getSampleSize(0) >= 32) {
      return stretched(raster);
    }
    Inks inks = model.getNumColorComponents() == 4 ? new Inks(model.getColorSpace(), width) : null;
    int bands = raster.getNumBands();
    boolean premultiplied = model.isAlphaPremultiplied();
    byte[] rgb = new byte[width * height * 3];
    int[] samples = new int[width * bands];
    int[] rgba = new int[4];
    for (int y = 0; y < height; y++) {
      readRow(model, raster, y, samples);
      if (inks != null) {
        inks.toRgb(samples, bands);
      }
      for (int x = 0; x < width; x++) {
        read(model, samples, x * bands, rgba);
        for (int channel = 0; channel < 3; channel++) {
          rgb[3 * (y * width + x) + channel] =
              (byte)
                  (premultiplied
                      ? premultipliedOnWhite(rgba[channel], rgba[3])
                      : blendOnWhite(rgba[channel], rgba[3]));
        }
      }
    }
    return new Pixels(width, height, rgb);
  }

  /**
   * Grey of 32 bits or more holds measurements in any unit, which a fixed range would show as all
   * black or all white. Fractions from 0 to 1 keep their brightness.
   */
  private static Pixels stretched(Raster raster) {
    int width = raster.getWidth();
    double[] row = new double[width];
    DoubleSummaryStatistics range = new DoubleSummaryStatistics();
    for (int y = 0; y < raster.getHeight(); y++) {
      Arrays.stream(raster.getPixels(0, y, width, 1, row)).filter(Double::isFinite).forEach(range);
    }
    boolean fractions = range.getMin() >= 0 && range.getMax() <= 1;
    double black = fractions ? 0 : range.getMin();
    double span = fractions ? 1 : range.getMax() - black;
    byte[] rgb = new byte[width * raster.getHeight() * 3];
    for (int y = 0; y < raster.getHeight(); y++) {
      raster.getPixels(0, y, width, 1, row);
      for (int x = 0; x < width; x++) {
        long grey = Math.max(0, Math.min(255, Math.round(255 * (row[x] - black) / span)));
        Arrays.fill(rgb, 3 * (y * width + x), 3 * (y * width + x + 1), (byte) grey);
      }
    }
    return new Pixels(width, raster.getHeight(), rgb);
  }

  private static int blendOnWhite(int sample, int alpha) {
    return (sample * alpha + 255 * (255 - alpha) + 127) / 255;
  }

  static int premultipliedOnWhite(int sample, int alpha) {
    return Math.min(255, sample + 255 - alpha);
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
