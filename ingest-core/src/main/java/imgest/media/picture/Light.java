package imgest.media.picture;

import imgest.media.Pixels;
import java.util.Arrays;
import org.bytedeco.ffmpeg.global.avutil;

/** Turns samples that stand for light in some other way into those of sRGB, in place. */
final class Light {
  /**
   * The light of white paper in HDR, by ITU-R BT.2408: 203 of PQ's 10,000 nits, and 75% of HLG's
   * signal.
   */
  private static final double PQ_WHITE = 0.0203;

  private static final double HLG_WHITE = 0.265;

  /**
   * Where there are highlights, light above this share of white is compressed to make room for
   * them.
   */
  private static final double KNEE = 0.6;

  private static final double[][] BT_2020_TO_SRGB = {
    {1.6605, -0.5876, -0.0728}, {-0.1246, 1.1329, -0.0083}, {-0.0182, -0.1006, 1.1187}
  };
  private static final double[][] P3_TO_SRGB = {
    {1.2249, -0.2249, 0}, {-0.0421, 1.0421, 0}, {-0.0196, -0.0786, 1.0983}
  };
  private static final double[][] UNCHANGED = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

  private static final int STEPS = 4095;
  private static final byte[] SRGB = new byte[STEPS + 1];

  static {
    for (int i = 0; i <= STEPS; i++) {
      double light = (double) i / STEPS;
      SRGB[i] =
          (byte)
              Math.round(
                  255
                      * (light <= 0.0031308
                          ? 12.92 * light
                          : 1.055 * Math.pow(light, 1 / 2.4) - 0.055));
    }
  }

  private Light() {}

  private static byte srgb(double light) {
    return SRGB[(int) Math.round(STEPS * Math.max(0, Math.min(1, light)))];
  }

  static void undoGamma(Pixels picture, double gamma) {
    byte[] table = new byte[256];
    for (int i = 0; i < table.length; i++) {
      table[i] = srgb(Math.pow(i / 255.0, 1 / gamma));
    }
    lookUp(picture.rgb(), table);
  }

  static void lookUp(byte[] samples, byte[] table) {
    for (int at = 0; at < samples.length; at++) {
      samples[at] = table[samples[at] & 0xff];
    }
  }

  /** Takes samples from 16 to 235. An alpha of 255 stays. */
  static void expandVideoRange(byte[] samples) {
    for (int at = 0; at < samples.length; at++) {
      samples[at] =
          (byte) Math.max(0, Math.min(255, (((samples[at] & 0xff) - 16) * 255 + 109) / 219));
    }
  }

  /** Maps PQ or HLG so that paper is white, or a little darker beside brighter light. */
  static void toneMap(Pixels picture, ColourCoding coding) {
    double[] light = new double[256];
    Arrays.setAll(
        light,
        code ->
            coding.transfer() == avutil.AVCOL_TRC_SMPTE2084
                ? pq(code / 255.0) / PQ_WHITE
                : hlg(code / 255.0) / HLG_WHITE);
    double[][] matrix =
        switch (coding.primaries()) {
          case avutil.AVCOL_PRI_BT709 -> UNCHANGED;
          case avutil.AVCOL_PRI_SMPTE432 -> P3_TO_SRGB;
          default -> BT_2020_TO_SRGB;
        };
    byte[] rgb = picture.rgb();
    double room = (Math.max(1, light[brightest(rgb)]) - KNEE) / (1 - KNEE);
    double[] colour = new double[3];
    for (int at = 0; at < rgb.length; at += 3) {
      for (int i = 0; i < 3; i++) {
        colour[i] =
            matrix[i][0] * light[rgb[at] & 0xff]
                + matrix[i][1] * light[rgb[at + 1] & 0xff]
                + matrix[i][2] * light[rgb[at + 2] & 0xff];
      }
      // Reinhard's curve above the knee, on all three alike, which keeps the hue.
      double most = Math.max(colour[0], Math.max(colour[1], colour[2]));
      double over = (most - KNEE) / (1 - KNEE);
      double factor =
          over <= 0
              ? 1
              : (KNEE + (1 - KNEE) * over * (1 + over / (room * room)) / (1 + over)) / most;
      for (int i = 0; i < 3; i++) {
        rgb[at + i] = srgb(factor * colour[i]);
      }
    }
  }

  /** Returns the code that only one sample in a thousand is above. */
  private static int brightest(byte[] samples) {
    int[] counts = new int[256];
    for (byte sample : samples) {
      counts[sample & 0xff]++;
    }
    int code = 255;
    for (int above = counts[code];
        code > 0 && above <= samples.length / 1000;
        above += counts[code]) {
      code--;
    }
    return code;
  }

  /** The curves of ITU-R BT.2100, from a signal to a share of the most light. */
  private static double pq(double signal) {
    double root = Math.pow(signal, 1 / 78.84375);
    return Math.pow(
        Math.max(0, root - 0.8359375) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
  }

  private static double hlg(double signal) {
    return signal <= 0.5
        ? signal * signal / 3
        : (Math.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  }
}
