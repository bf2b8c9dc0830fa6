package imgest.model.arch;

import java.util.Arrays;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * An orthogonal map that spreads each channel over all the others. Applied to both sides of a dot
 * product, it leaves the product as it was.
 *
 * <p>It flips fixed signs, and then applies a Hadamard transform along the size's power of two, and
 * a Hartley transform along its odd factor.
 */
public final class Rotation {
  /** The signs shape compiled weights, so they are the same on every run. */
  private static final long SEED = 1;

  private final int size;
  private final int odd;
  private final float[] signs;

  /** The unit normal of a last reflection, which brings the vector of ones back to itself. */
  private final float @Nullable [] mirror;

  private Rotation(int size, float @Nullable [] mirror) {
    this.size = size;
    this.odd = size / Integer.lowestOneBit(size);
    this.mirror = mirror;
    this.signs = new float[size];
    // Without irregular signs, a run of like values would gather in one channel.
    Random random = new Random(SEED);
    for (int i = 0; i < size; i++) {
      signs[i] = (float) ((random.nextBoolean() ? 1 : -1) / Math.sqrt(size));
    }
  }

  public static Rotation of(int size) {
    return new Rotation(size, null);
  }

  /**
   * Returns a rotation that keeps a vector's mean as well as its length. A layer norm without gain
   * or bias then gives the same result before it as after it.
   */
  static Rotation keepingTheMean(int size) {
    float[] normal = new float[size];
    Arrays.fill(normal, 1);
    of(size).apply(normal, 1);
    double squares = 0;
    for (int i = 0; i < size; i++) {
      normal[i] -= 1;
      squares += normal[i] * normal[i];
    }
    for (int i = 0; i < size; i++) {
      normal[i] = squares == 0 ? 0 : (float) (normal[i] / Math.sqrt(squares));
    }
    return new Rotation(size, normal);
  }

  public int size() {
    return size;
  }

  /** Returns the [size, size] matrix by which to multiply a column from the left. */
  public float[] matrix() {
    return apply(identity(size), size);
  }

  static float[] identity(int size) {
    float[] matrix = new float[size * size];
    for (int i = 0; i < size; i++) {
      matrix[i * size + i] = 1;
    }
    return matrix;
  }

  /** Rotates an [any, size, lanes] array along its middle axis, in place, and returns it. */
  public float[] apply(float[] values, int lanes) {
    float[] hartley = hartley();
    float[] scratch = new float[Math.max(odd, lanes)];
    for (int start = 0; start < values.length; start += size * lanes) {
      flipSigns(values, start, lanes);
      hadamard(values, start, lanes);
      if (odd > 1) {
        mixOddFactor(values, start, lanes, hartley, scratch);
      }
      if (mirror != null) {
        reflect(values, start, lanes, mirror, scratch);
      }
    }
    return values;
  }

  private void flipSigns(float[] values, int start, int lanes) {
    for (int i = 0, at = start; i < size; i++) {
      for (int lane = 0; lane < lanes; lane++) {
        values[at++] *= signs[i];
      }
    }
  }

  private void hadamard(float[] values, int start, int lanes) {
    int length = size * lanes;
    for (int half = odd * lanes; half < length; half *= 2) {
      for (int from = start; from < start + length; from += 2 * half) {
        for (int i = from; i < from + half; i++) {
          float sum = values[i] + values[i + half];
          values[i + half] = values[i] - values[i + half];
          values[i] = sum;
        }
      }
    }
  }

  private float[] hartley() {
    float[] matrix = new float[odd * odd];
    for (int i = 0; i < matrix.length; i++) {
      double angle = 2 * Math.PI * (i / odd * (i % odd) % odd) / odd;
      matrix[i] = (float) (StrictMath.cos(angle) + StrictMath.sin(angle));
    }
    return matrix;
  }

  private void mixOddFactor(float[] values, int start, int lanes, float[] matrix, float[] before) {
    for (int group = start; group < start + size * lanes; group += odd * lanes) {
      for (int first = group; first < group + lanes; first++) {
        for (int i = 0; i < odd; i++) {
          before[i] = values[first + i * lanes];
        }
        for (int i = 0; i < odd; i++) {
          float sum = 0;
          for (int j = 0; j < odd; j++) {
            sum += matrix[i * odd + j] * before[j];
          }
          values[first + i * lanes] = sum;
        }
      }
    }
  }

  private void reflect(float[] values, int start, int lanes, float[] normal, float[] dots) {
    Arrays.fill(dots, 0);
    for (int i = 0, at = start; i < size; i++) {
      for (int lane = 0; lane < lanes; lane++) {
        dots[lane] += normal[i] * values[at++];
      }
    }
    for (int i = 0, at = start; i < size; i++) {
      for (int lane = 0; lane < lanes; lane++) {
        values[at++] -= 2 * normal[i] * dots[lane];
      }
    }
  }
}
