package imgest.media.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import imgest.media.Pixels;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.WritableRaster;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Set;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Reads the pages that the ImageIO readers get wrong: those of floats or of 32 bits, and palettes
 * with further samples. The JDK's reader still expands each strip or tile, taken as plain bytes.
 */
final class TiffSamples {
  private static final int TAG_GDAL_NO_DATA = 42113;
  private static final int WHITE_IS_ZERO = 0;
  private static final int RGB = 2;
  private static final int PALETTE = 3;
  private static final int SIGNED = 2;
  private static final int FLOAT = 3;
  private static final int BY_DIFFERENCES = 2;
  private static final int BY_BYTE_PLANES = 3;

  private final byte[] file;
  private final TiffDirectory page;
  private final Header header;
  private final int bytes;
  private final int samples;
  private final boolean planar;
  private final long photometric;
  private final long format;
  private final long predictor;
  private final int colours;
  private final boolean hasAlpha;
  private final int tileWidth;
  private final int tileHeight;

  TiffSamples(byte[] file, TiffDirectory page, Header header) {
    this.file = file;
    this.page = page;
    this.header = header;
    this.bytes = (int) page.number(TIFF.TAG_BITS_PER_SAMPLE, 1) / 8;
    this.samples = (int) page.number(TIFF.TAG_SAMPLES_PER_PIXEL, 1);
    this.planar = page.number(TIFF.TAG_PLANAR_CONFIGURATION, 1) == 2;
    this.photometric = page.number(TIFF.TAG_PHOTOMETRIC_INTERPRETATION, 1);
    this.format = page.number(TIFF.TAG_SAMPLE_FORMAT, 1);
    this.predictor = page.number(TIFF.TAG_PREDICTOR, 1);
    this.colours = photometric == RGB ? 3 : 1;
    this.hasAlpha = samples > colours && page.number(TIFF.TAG_EXTRA_SAMPLES, 0) != 0;
    this.tileWidth = (int) page.number(TIFF.TAG_TILE_WIDTH, header.width());
    this.tileHeight =
        (int)
            page.number(
                TIFF.TAG_TILE_HEIGTH,
                Math.min(
                    header.height(),
                    Integer.toUnsignedLong((int) page.number(TIFF.TAG_ROWS_PER_STRIP, -1))));
  }

  static boolean isNeededFor(TiffDirectory page) {
    long bits = page.number(TIFF.TAG_BITS_PER_SAMPLE, 1);
    long photometric = page.number(TIFF.TAG_PHOTOMETRIC_INTERPRETATION, 1);
    return photometric == PALETTE
        ? bits == 8 && page.number(TIFF.TAG_SAMPLES_PER_PIXEL, 1) > 1
        : photometric <= RGB && (bits == 32 || bits == 64);
  }

  Picture decode(Backdrop backdrop, MemoryBudget.Share memory) throws IOException {
    int bands = (photometric == PALETTE ? 3 : colours) + (hasAlpha ? 1 : 0);
    int perPixel = planar ? 1 : samples;
    // A tile is held as it is coded, and twice as it is expanded.
    int step =
        ImageIoInput.reserve(
            header, 32 * bands, 3L * tileWidth * tileHeight * perPixel * bytes, memory);
    ColorModel model =
        new ComponentColorModel(
            ColorSpace.getInstance(bands < 3 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB),
            hasAlpha,
            hasAlpha && page.number(TIFF.TAG_EXTRA_SAMPLES, 0) == 1,
            hasAlpha ? Transparency.TRANSLUCENT : Transparency.OPAQUE,
            DataBuffer.TYPE_FLOAT);
    WritableRaster raster =
        model.createCompatibleWritableRaster(
            (header.width() - 1) / step + 1, (header.height() - 1) / step + 1);
    boolean tiled = page.has(TIFF.TAG_TILE_OFFSETS);
    long[] offsets = page.numbers(tiled ? TIFF.TAG_TILE_OFFSETS : TIFF.TAG_STRIP_OFFSETS);
    long[] lengths = page.numbers(tiled ? TIFF.TAG_TILE_BYTE_COUNTS : TIFF.TAG_STRIP_BYTE_COUNTS);
    long[] palette = page.numbers(TIFF.TAG_COLOR_MAP);
    int used = colours + (hasAlpha ? 1 : 0);
    int index = 0;
    for (int plane = 0; plane < (planar ? used : 1); plane++) {
      for (int top = 0; top < header.height(); top += tileHeight) {
        for (int left = 0; left < header.width(); left += tileWidth, index++) {
          int rows = Math.min(tileHeight, header.height() - top);
          byte[] tile = expand(offsets[index], lengths[index], tileWidth * perPixel * bytes, rows);
          for (int y = Math.floorMod(-top, step); y < rows; y += step) {
            long[] row = row(tile, y, tileWidth * perPixel, perPixel);
            for (int x = Math.floorMod(-left, step);
                x < tileWidth && left + x < header.width();
                x += step) {
              for (int own = 0; own < Math.min(perPixel, used); own++) {
                set(
                    raster,
                    (left + x) / step,
                    (top + y) / step,
                    plane + own,
                    row[x * perPixel + own],
                    palette);
              }
            }
          }
        }
      }
    }
    double noData =
        (float)
            NumberUtils.toDouble(String.valueOf(page.value(TAG_GDAL_NO_DATA)).strip(), Double.NaN);
    Pixels pixels =
        Flattener.flatten(
            new BufferedImage(model, raster, model.isAlphaPremultiplied(), null), backdrop, noData);
    return new Picture(pixels, step, header.width(), header.height(), header.profile(), hasAlpha);
  }

  private void set(WritableRaster raster, int x, int y, int sample, long bits, long[] palette) {
    double value = value(bits);
    if (sample == colours) {
      raster.setSample(
          x,
          y,
          raster.getNumBands() - 1,
          format == FLOAT ? value : value / (Math.pow(256, bytes) - 1));
    } else if (photometric == PALETTE) {
      for (int band = 0; band < 3; band++) {
        raster.setSample(x, y, band, palette[256 * band + (int) (bits & 0xff)] / 65535.0);
      }
    } else {
      raster.setSample(x, y, sample, photometric == WHITE_IS_ZERO ? 1 - value : value);
    }
  }

  private double value(long bits) {
    if (format == FLOAT) {
      return bytes == Float.BYTES
          ? Float.intBitsToFloat((int) bits)
          : Double.longBitsToDouble(bits);
    }
    int spare = Long.SIZE - 8 * bytes;
    return (double) (format == SIGNED ? (bits << spare) >> spare : (bits << spare) >>> spare);
  }

  /** Returns the bits of a row's samples, with the predictor undone. It changes the tile. */
  private long[] row(byte[] tile, int y, int count, int perPixel) {
    int start = y * count * bytes;
    boolean planes = predictor == BY_BYTE_PLANES;
    for (int at = start + perPixel; planes && at < start + count * bytes; at++) {
      tile[at] += tile[at - perPixel];
    }
    long[] row = new long[count];
    for (int i = 0; i < count; i++) {
      for (int b = 0; b < bytes; b++) {
        int at = planes ? b * count + i : i * bytes + (file[0] == 'I' ? bytes - 1 - b : b);
        row[i] = (row[i] << 8) | (tile[start + at] & 0xff);
      }
      row[i] += predictor == BY_DIFFERENCES && i >= perPixel ? row[i - perPixel] : 0;
    }
    return row;
  }

  /** Wraps a tile as a TIFF of 8-bit grey, and has that read. */
  private byte[] expand(long offset, long length, int rowBytes, int rows) throws IOException {
    if (offset + length > file.length) {
      throw new EOFException();
    }
    if (length == 0) {
      // GDAL leaves out the tiles that hold nothing.
      return new byte[rowBytes * rows];
    }
    int start = 128;
    int[][] tags = {
      {TIFF.TAG_IMAGE_WIDTH, rowBytes},
      {TIFF.TAG_IMAGE_HEIGHT, rows},
      {TIFF.TAG_BITS_PER_SAMPLE, 8},
      {TIFF.TAG_COMPRESSION, (int) page.number(TIFF.TAG_COMPRESSION, 1)},
      {TIFF.TAG_PHOTOMETRIC_INTERPRETATION, 1},
      {TIFF.TAG_STRIP_OFFSETS, start},
      {TIFF.TAG_ROWS_PER_STRIP, rows},
      {TIFF.TAG_STRIP_BYTE_COUNTS, (int) length}
    };
    byte[] tiff = new byte[start + (int) length];
    ByteBuffer wrapped =
        Bytes.littleEndian(tiff)
            .put("II*\0".getBytes(ISO_8859_1))
            .putInt(8)
            .putChar((char) tags.length);
    for (int[] tag : tags) {
      boolean small =
          Set.of(
                  TIFF.TAG_BITS_PER_SAMPLE,
                  TIFF.TAG_COMPRESSION,
                  TIFF.TAG_PHOTOMETRIC_INTERPRETATION)
              .contains(tag[0]);
      wrapped
          .putChar((char) tag[0])
          .putShort(small ? TIFF.TYPE_SHORT : TIFF.TYPE_LONG)
          .putInt(1)
          .putInt(tag[1]);
    }
    wrapped.put(start, file, (int) offset, (int) length);
    try (ImageIoInput input = new ImageIoInput(ImageIoPlugins.JDK_TIFF, tiff)) {
      return ((DataBufferByte) input.reader().read(0).getRaster().getDataBuffer()).getData();
    }
  }
}
