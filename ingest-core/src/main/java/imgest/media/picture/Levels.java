package imgest.media.picture;

import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.util.DoubleSummaryStatistics;
import java.util.function.DoublePredicate;

/**
 * Which values of a deep picture are black and white. Thermal and medical pictures, and
 * measurements in any unit, use so little of their type's range that it would show them all in one
 * grey.
 */
record Levels(double black, double white) {
  /** Grey is stretched if it spans less than this share of its range. 14 bits in 16 do. */
  private static final double NARROW_GREY = 0.25;

  /** Colour only if it is far darker than a photo, as 12 bits in 16 are. So are fractions of 1. */
  private static final double NARROW_COLOUR = 1.0 / 16;

  /** An end of the range is a marker if it lies this many spans of all other values beyond them. */
  private static final double MARKER_GAP = 4;

  /**
   * Surveys the first bands of a raster.
   *
   * @param noData the value that the file says stands for a gap, or NaN
   */
  static Levels of(Raster raster, int colours, int bits, double noData) {
    DoubleSummaryStatistics all = survey(raster, colours, value -> value != noData);
    DoubleSummaryStatistics inner =
        survey(
            raster,
            colours,
            value -> value != noData && value > all.getMin() && value < all.getMax());
    double gap = MARKER_GAP * (inner.getMax() - inner.getMin());
    Levels used =
        new Levels(
            gap > 0 && inner.getMin() - all.getMin() > gap ? inner.getMin() : all.getMin(),
            gap > 0 && all.getMax() - inner.getMax() > gap ? inner.getMax() : all.getMax());
    int type = raster.getTransferType();
    if (type == DataBuffer.TYPE_FLOAT || type == DataBuffer.TYPE_DOUBLE) {
      // The highlights of a colour picture may go beyond 1.
      boolean fractions =
          colours == 1
              ? used.black >= 0 && used.white <= 1
              : all.getAverage() >= 0 && all.getAverage() <= 1;
      return fractions ? used.ifNarrowerThan(NARROW_COLOUR, new Levels(0, 1)) : used;
    }
    Levels whole =
        type == DataBuffer.TYPE_SHORT
            ? new Levels(Short.MIN_VALUE, Short.MAX_VALUE)
            : new Levels(0, Math.pow(2, bits) - 1);
    if (bits < 32
        && used.ifNarrowerThan(colours == 1 ? NARROW_GREY : NARROW_COLOUR, whole).equals(whole)) {
      return whole;
    }
    // A sensor of 10 or 12 bits has its own full range.
    Levels ofSensor = new Levels(0, 2.0 * Long.highestOneBit((long) used.white) - 1);
    return bits < 32 && used.black >= 0 && used.white >= 256
        ? used.ifNarrowerThan(NARROW_GREY, ofSensor)
        : used;
  }

  private Levels ifNarrowerThan(double share, Levels whole) {
    return white > black && white - black < share * (whole.white - whole.black) ? this : whole;
  }

  private static DoubleSummaryStatistics survey(
      Raster raster, int colours, DoublePredicate counts) {
    DoubleSummaryStatistics range = new DoubleSummaryStatistics();
    double[] row = new double[raster.getWidth()];
    for (int y = 0; y < raster.getHeight(); y++) {
      for (int band = 0; band < colours; band++) {
        for (double value : raster.getSamples(0, y, row.length, 1, band, row)) {
          if (Double.isFinite(value) && counts.test(value)) {
            range.accept(value);
          }
        }
      }
    }
    return range;
  }

  int toByte(double value) {
    return (int) Math.max(0, Math.min(255, Math.round(255 * (value - black) / (white - black))));
  }
}
