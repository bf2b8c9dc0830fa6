package imgest.media.picture;

import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.image.ColorConvertOp;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import org.jspecify.annotations.Nullable;

/** Converts rows of 8-bit CMYK to sRGB: by the picture's profile, or else as Pillow does. */
final class Inks {
  private final @Nullable ColorConvertOp profile;
  private final WritableRaster cmyk;
  private final WritableRaster rgb;

  Inks(ColorSpace space, int width) {
    ColorSpace target = ColorSpace.getInstance(ColorSpace.CS_sRGB);
    this.profile = space instanceof ICC_ColorSpace ? new ColorConvertOp(space, target, null) : null;
    this.cmyk = Raster.createInterleavedRaster(DataBuffer.TYPE_BYTE, width, 1, 4, null);
    this.rgb = Raster.createInterleavedRaster(DataBuffer.TYPE_BYTE, width, 1, 3, null);
  }

  /** Converts a row of four bytes a pixel in place, without a profile. */
  static byte[] toRgba(byte[] row) {
    for (int at = 0; at < row.length; at += 4) {
      for (int i = at; i < at + 3; i++) {
        row[i] = (byte) plain(row[i] & 0xff, row[at + 3] & 0xff);
      }
      row[at + 3] = (byte) 255;
    }
    return row;
  }

  private static int plain(int ink, int black) {
    return ((255 - ink) * (255 - black) + 127) / 255;
  }

  /** Overwrites the first three samples of each pixel. */
  void toRgb(int[] samples, int bands) {
    if (profile == null) {
      for (int at = 0; at < samples.length; at += bands) {
        for (int i = at; i < at + 3; i++) {
          samples[i] = plain(samples[i], samples[at + 3]);
        }
      }
      return;
    }
    for (int i = 0; i < 4 * cmyk.getWidth(); i++) {
      cmyk.getDataBuffer().setElem(i, samples[i / 4 * bands + i % 4]);
    }
    profile.filter(cmyk, rgb);
    for (int i = 0; i < 3 * rgb.getWidth(); i++) {
      samples[i / 3 * bands + i % 3] = rgb.getDataBuffer().getElem(i);
    }
  }
}
