package imgest.media.picture;

import com.twelvemonkeys.imageio.color.ColorProfiles;
import imgest.io.Sha256;
import imgest.media.Pixels;
import java.awt.color.CMMException;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.ColorConvertOp;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Converts RGB pixels from an embedded ICC profile to sRGB. */
final class ColourProfile {
  private static final double NEAR_SRGB = 0.12;

  /** A thread forgets its conversions when it has more than this many. */
  private static final int MOST_KEPT = 8;

  /** A larger profile is not kept. Those of cameras and screens are far smaller. */
  private static final int LARGEST_KEPT = 256 << 10;

  /**
   * Each thread's conversions, by the hash of their profile. Setting one up takes longer than using
   * it, and two threads may not share one.
   */
  private static final ThreadLocal<Map<String, UnaryOperator<Pixels>>> CONVERSIONS =
      ThreadLocal.withInitial(HashMap::new);

  private ColourProfile() {}

  /** A profile that is damaged, or for neither RGB nor grey, is ignored, as viewers ignore it. */
  static Pixels toSrgb(Pixels pixels, byte[] embedded) {
    if (embedded.length == 0) {
      return pixels;
    }
    Map<String, UnaryOperator<Pixels>> known = CONVERSIONS.get();
    if (known.size() > MOST_KEPT) {
      known.clear();
    }
    try {
      UnaryOperator<Pixels> conversion =
          embedded.length > LARGEST_KEPT
              ? conversion(embedded)
              : known.computeIfAbsent(Sha256.hex(embedded), hash -> conversion(embedded));
      return conversion.apply(pixels);
    } catch (IllegalArgumentException | CMMException e) {
      return pixels;
    }
  }

  private static UnaryOperator<Pixels> conversion(byte[] embedded) {
    ICC_Profile profile = ICC_Profile.getInstance(embedded);
    if (profile.getColorSpaceType() == ColorSpace.TYPE_GRAY) {
      ColorSpace space = new ICC_ColorSpace(profile);
      return pixels -> fromGrey(pixels, space);
    }
    if (profile.getColorSpaceType() != ColorSpace.TYPE_RGB || ColorProfiles.isCS_sRGB(profile)) {
      return UnaryOperator.identity();
    }
    ICC_Profile[] route = {profile, ICC_Profile.getInstance(ColorSpace.CS_sRGB)};
    ColorConvertOp converter = new ColorConvertOp(route, null);
    return pixels -> {
      Pixels converted = new Pixels(pixels.width(), pixels.height(), new byte[pixels.rgb().length]);
      converter.filter(raster(pixels), raster(converted));
      return converted;
    };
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
