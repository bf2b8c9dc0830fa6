package imgest.row;

import java.util.Arrays;
import java.util.Optional;

/** The little arithmetic that imgest does on vectors itself. */
public final class Vectors {
  private Vectors() {}

  public static double dot(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (double) a[i] * b[i];
    }
    return sum;
  }

  /** Returns the cosine, or 0 if either vector is all zeros. */
  public static double cosine(float[] a, float[] b) {
    double norms = Math.sqrt(dot(a, a) * dot(b, b));
    return norms == 0 ? 0 : dot(a, b) / norms;
  }

  /** Returns the angle, in radians, of a cosine that rounding may have put just past 1 or -1. */
  public static double angle(double cosine) {
    return Math.acos(Math.max(-1, Math.min(1, cosine)));
  }

  /** Returns a copy of length one; an all-zero vector stays as it is. */
  public static float[] normalised(float[] vector) {
    double norm = Math.sqrt(dot(vector, vector));
    float[] unit = vector.clone();
    for (int i = 0; norm > 0 && i < unit.length; i++) {
      unit[i] = (float) (unit[i] / norm);
    }
    return unit;
  }

  /** Appends zeros up to the width, which changes no cosine. */
  public static float[] padded(float[] vector, int width) {
    if (vector.length > width) {
      throw new IllegalArgumentException("Cannot pad " + vector.length + " values to " + width);
    }
    return vector.length == width ? vector : Arrays.copyOf(vector, width);
  }

  /** Returns why no store should take this vector, or nothing if it is sound. */
  public static Optional<String> defect(float[] vector, int width) {
    if (vector.length != width) {
      return Optional.of("its vector has " + vector.length + " values, not " + width);
    }
    float magnitude = magnitude(vector);
    if (!Float.isFinite(magnitude)) {
      return Optional.of("its vector holds NaN or infinity");
    }
    return magnitude == 0 ? Optional.of("its vector is all zeros") : Optional.empty();
  }

  /** Sums four at a time, since one long chain of additions takes longer than sending the row. */
  private static float magnitude(float[] v) {
    float sum = 0;
    int whole = v.length - v.length % 4;
    for (int i = 0; i < whole; i += 4) {
      sum += (Math.abs(v[i]) + Math.abs(v[i + 1])) + (Math.abs(v[i + 2]) + Math.abs(v[i + 3]));
    }
    for (int i = whole; i < v.length; i++) {
      sum += Math.abs(v[i]);
    }
    return sum;
  }
}
