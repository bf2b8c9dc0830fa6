package imgest.media.picture;

import imgest.media.Framing;
import imgest.media.Pixels;
import java.util.Arrays;

/**
 * Resizes to the same bytes as Pillow 13, since that is what the models are measured with: one axis
 * at a time, in fixed point, rounding to 8 bits after each pass. Only the part that the crop keeps
 * is worked out, or a 1x20000 picture would become 224x4,480,000.
 */
final class Resampler {
  private static final int HALF = 1 << (Kernel.FRACTION_BITS - 1);

  private static final int SCRATCH_BYTES = 2 << 20;
  private static final ThreadLocal<byte[]> SCRATCH =
      ThreadLocal.withInitial(() -> new byte[SCRATCH_BYTES]);

  private Resampler() {}

  static Pixels resize(Picture picture, Framing framing) {
    Pixels source = picture.pixels();
    double scale = picture.scale();
    Kernel across =
        new Kernel(source.width(), picture.storedWidth() / scale, framing.x(), framing.filter());
    Kernel down =
        new Kernel(source.height(), picture.storedHeight() / scale, framing.y(), framing.filter());
    int width = across.outputs();
    byte[] result = new byte[down.outputs() * width * 3];
    // The rounding makes the order show, so this is Pillow's rule for it.
    long rowsLost = source.height() - framing.y().scaled();
    if (rowsLost > 0 && rowsLost > 2 * (source.width() - framing.x().scaled())) {
      byte[] low = scratch(down.outputs() * source.width() * 3);
      resizeDown(source.rgb(), source.width(), 0, down, low);
      resizeAcross(low, source.width(), 0, down.outputs(), across, result);
    } else {
      int top = down.first(0);
      byte[] narrow = scratch((down.end() - top) * width * 3);
      resizeAcross(source.rgb(), source.width(), top, down.end() - top, across, narrow);
      resizeDown(narrow, width, top, down, result);
    }
    return new Pixels(width, down.outputs(), result);
  }

  /** Returns room for the picture between the two passes. */
  private static byte[] scratch(int bytes) {
    return bytes <= SCRATCH_BYTES ? SCRATCH.get() : new byte[bytes];
  }

  private static void resizeAcross(
      byte[] source, int sourceWidth, int top, int rows, Kernel kernel, byte[] result) {
    int width = kernel.outputs();
    for (int row = 0; row < rows; row++) {
      resizeRow(source, (top + row) * sourceWidth, kernel, result, row * width, width);
    }
  }

  /** The source's first row is row {@code top} to the kernel. */
  private static void resizeDown(byte[] source, int width, int top, Kernel kernel, byte[] result) {
    int[] sums = new int[width * 3];
    for (int y = 0; y < kernel.outputs(); y++) {
      blendRows(source, kernel.first(y) - top, kernel.weights(y), sums);
      for (int i = 0; i < sums.length; i++) {
        result[y * sums.length + i] = toByte(sums[i]);
      }
    }
  }

  private static void resizeRow(byte[] in, int from, Kernel kernel, byte[] out, int to, int width) {
    for (int x = 0; x < width; x++) {
      int red = HALF;
      int green = HALF;
      int blue = HALF;
      int at = 3 * (from + kernel.first(x));
      for (int weight : kernel.weights(x)) {
        red += (in[at] & 0xff) * weight;
        green += (in[at + 1] & 0xff) * weight;
        blue += (in[at + 2] & 0xff) * weight;
        at += 3;
      }
      out[3 * (to + x)] = toByte(red);
      out[3 * (to + x) + 1] = toByte(green);
      out[3 * (to + x) + 2] = toByte(blue);
    }
  }

  private static void blendRows(byte[] rows, int first, int[] weights, int[] sums) {
    Arrays.fill(sums, HALF);
    for (int tap = 0; tap < weights.length; tap++) {
      int start = (first + tap) * sums.length;
      int weight = weights[tap];
      for (int i = 0; i < sums.length; i++) {
        sums[i] += (rows[start + i] & 0xff) * weight;
      }
    }
  }

  private static byte toByte(int sum) {
    return (byte) Math.max(0, Math.min(255, sum >> Kernel.FRACTION_BITS));
  }
}
