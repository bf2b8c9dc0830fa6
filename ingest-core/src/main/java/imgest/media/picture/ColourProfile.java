package imgest.media.picture;

import com.twelvemonkeys.imageio.color.ColorProfiles;
import imgest.media.Pixels;
import java.awt.color.CMMException;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.ColorConvertOp;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;

/** Converts RGB pixels from an embedded ICC profile to sRGB. */
final class ColourProfile {
  private static final double NEAR_SRGB = 0.12;

  private ColourProfile() {}

  /** A profile that is damaged, or for neither RGB nor grey, is ignored, as viewers ignore it. */
  static Pixels toSrgb(Pixels pixels, byte[] embedded) {
    if (embedded.length == 0) {
      return pixels;
    }
    try {
      ICC_Profile profile = ICC_Profile.getInstance(embedded);
      if (profile.getColorSpaceType() == ColorSpace.TYPE_GRAY) {
        return fromGrey(pixels, new ICC_ColorSpace(profile));
      }
      if (profile.getColorSpaceType() != ColorSpace.TYPE_RGB || ColorProfiles.isCS_sRGB(profile)) {
        return pixels;
      }
      ICC_Profile[] route = {profile, ICC_Profile.getInstance(ColorSpace.CS_sRGB)};
      Pixels converted = new Pixels(pixels.width(), pixels.height(), new byte[pixels.rgb().length]);
      new ColorConvertOp(route, null).filter(raster(pixels), raster(converted));
      return converted;
    } catch (IllegalArgumentException | CMMException e) {
      return pixels;
    }
  }

  /** The usual grey profiles of photos are near sRGB, and are passed over. A linear one is not. */
  private static Pixels fromGrey(Pixels pixels, ColorSpace space) {
    if (Math.abs(space.toRGB(new float[] {0.5f})[1] - 0.5) > NEAR_SRGB) {
      byte[] table = new byte[256];
      for (int grey = 0; grey < table.length; grey++) {
        table[grey] = (byte) Math.round(255 * space.toRGB(new float[] {grey / 255f})[1]);
      }
      Light.lookUp(pixels.rgb(), table);
    }
    return pixels;
  }

  private static WritableRaster raster(Pixels pixels) {
    DataBufferByte bytes = new DataBufferByte(pixels.rgb(), pixels.rgb().length);
    return Raster.createInterleavedRaster(
        bytes, pixels.width(), pixels.height(), 3 * pixels.width(), 3, new int[] {0, 1, 2}, null);
  }
}
