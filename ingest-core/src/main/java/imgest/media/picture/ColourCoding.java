package imgest.media.picture;

import imgest.media.Pixels;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.nio.ByteBuffer;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avutil;

/** How a video codec's samples stand for colours, in the code points of ITU-T H.273. */
record ColourCoding(int primaries, int transfer, int matrix, boolean fullRange) {
  /** Lossy WebP is always BT.601 at video range. */
  static final ColourCoding WEBP = new ColourCoding(1, 13, 6, false);

  /** Leaves the samples of a grey picture as they are. */
  static final ColourCoding FULL_RANGE = new ColourCoding(1, 13, 6, true);

  /** Red, green and blue, each as X, Y and Z under the D50 white of ICC profiles. */
  private static final double[][] DISPLAY_P3 = {
    {0.51512, 0.24120, -0.00105}, {0.29198, 0.69225, 0.04189}, {0.15710, 0.06657, 0.78407}
  };

  private static final double[][] BT_2020 = {
    {0.67348, 0.27904, -0.00193}, {0.16567, 0.67535, 0.02998}, {0.12505, 0.04561, 0.79684}
  };

  static ColourCoding of(AVFrame frame) {
    return new ColourCoding(
        frame.color_primaries(),
        frame.color_trc(),
        frame.colorspace(),
        frame.color_range() == avutil.AVCOL_RANGE_JPEG);
  }

  /** Returns the format in which to read a decoder's planes. */
  int pixelFormat(int decoded) {
    if (matrix == avutil.AVCOL_SPC_YCGCO || matrix > avutil.AVCOL_SPC_BT2020_CL) {
      throw ImageDecoder.unsupported("colour matrix " + matrix);
    }
    if (matrix != avutil.AVCOL_SPC_RGB) {
      return decoded;
    }
    // Lossless pictures keep green, blue and red in the planes meant for Y, U and V.
    return switch (decoded) {
      case avutil.AV_PIX_FMT_YUV444P, avutil.AV_PIX_FMT_YUVJ444P -> avutil.AV_PIX_FMT_GBRP;
      case avutil.AV_PIX_FMT_YUV444P10LE -> avutil.AV_PIX_FMT_GBRP10LE;
      case avutil.AV_PIX_FMT_YUV444P12LE -> avutil.AV_PIX_FMT_GBRP12LE;
      default -> decoded;
    };
  }

  boolean isHdr() {
    return transfer == avutil.AVCOL_TRC_SMPTE2084 || transfer == avutil.AVCOL_TRC_ARIB_STD_B67;
  }

  /**
   * Turns a picture of this coding into sRGB in place, or returns the ICC profile that still has
   * to.
   */
  byte[] settle(Pixels picture, byte[] embedded) {
    if (isHdr()) {
      Light.toneMap(picture, this);
      return Header.NO_PROFILE;
    }
    if (embedded.length > 0) {
      return embedded;
    }
    if (transfer == avutil.AVCOL_TRC_LINEAR) {
      Light.undoGamma(picture, 1);
    }
    return switch (primaries) {
      case avutil.AVCOL_PRI_SMPTE432 -> srgbWith(DISPLAY_P3);
      case avutil.AVCOL_PRI_BT2020 -> srgbWith(BT_2020);
      default -> Header.NO_PROFILE;
    };
  }

  private static byte[] srgbWith(double[][] colourants) {
    ICC_Profile profile =
        ICC_Profile.getInstance(ICC_Profile.getInstance(ColorSpace.CS_sRGB).getData());
    int[] tags = {
      ICC_Profile.icSigRedColorantTag,
      ICC_Profile.icSigGreenColorantTag,
      ICC_Profile.icSigBlueColorantTag
    };
    for (int i = 0; i < tags.length; i++) {
      ByteBuffer tag = ByteBuffer.allocate(20).putInt(ICC_Profile.icSigXYZData).putInt(0);
      for (double value : colourants[i]) {
        tag.putInt((int) Math.round(value * (1 << 16)));
      }
      profile.setData(tags[i], tag.array());
    }
    return profile.getData();
  }
}
