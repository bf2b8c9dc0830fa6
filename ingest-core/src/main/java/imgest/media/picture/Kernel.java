package imgest.media.picture;

import imgest.media.Framing;

/** For each output position along one axis, the source pixels that make it and their weights. */
final class Kernel {
  /** Leaves room in an int for 8 bits of sample, the sign, and a filter's overshoot. */
  static final int FRACTION_BITS = 22;

  private final int[] first;
  private final int[][] weights;

  /** The picture covers {@code extent} of the {@code size} source pixels. */
  Kernel(int size, double extent, Framing.Span span, Framing.Filter filter) {
    double step = extent / span.scaled();
    // Widening the filter by the shrink factor is what keeps it from aliasing.
    double stretch = Math.max(1, step);
    double reach = radius(filter) * stretch;
    this.first = new int[span.kept()];
    this.weights = new int[span.kept()][];
    for (int i = 0; i < span.kept(); i++) {
      double centre = (span.offset() + i + 0.5) * step;
      first[i] = Math.max(0, (int) (centre - reach + 0.5));
      double[] taps = new double[Math.min(size, (int) (centre + reach + 0.5)) - first[i]];
      double total = 0;
      for (int tap = 0; tap < taps.length; tap++) {
        taps[tap] = response(filter, Math.abs(first[i] + tap + 0.5 - centre) / stretch);
        total += taps[tap];
      }
      weights[i] = new int[taps.length];
      for (int tap = 0; tap < taps.length; tap++) {
        weights[i][tap] = (int) Math.round(taps[tap] / total * (1 << FRACTION_BITS));
      }
    }
  }

  int outputs() {
    return first.length;
  }

  /** Returns the source position after the last that is read. */
  int end() {
    return first[first.length - 1] + weights[first.length - 1].length;
  }

  int first(int position) {
    return first[position];
  }

  int[] weights(int position) {
    return weights[position];
  }

  private static int radius(Framing.Filter filter) {
    return switch (filter) {
      case BILINEAR -> 1;
      case BICUBIC -> 2;
      case LANCZOS -> 3;
    };
  }

  private static double response(Framing.Filter filter, double x) {
    if (x >= radius(filter)) {
      return 0;
    }
    return switch (filter) {
      case BILINEAR -> 1 - x;
      // Catmull-Rom: the cubic with a = -0.5.
      case BICUBIC -> x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2;
      case LANCZOS -> sinc(x) * sinc(x / 3);
    };
  }

  private static double sinc(double x) {
    return x == 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
  }
}
