package imgest.media.picture;

import imgest.media.Framing;
import imgest.media.Pixels;
import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;

/**
 * Tells a resized, recompressed or converted picture from one that only looks like it, by comparing
 * their pixels. The limits, in levels of 255, lie above what JPEG at quality 30 and halving change
 * in photos, and below what one other digit changes in a form.
 */
public final class Likeness {
  /**
   * The most that the brightness of 3 by 3 pixels may differ, beyond what their surroundings do.
   */
  private static final int DETAIL = 24;

  /** The most that a colour may differ in 9 by 9 pixels: anywhere, and on average. */
  private static final int COLOUR = 40;

  private static final int MEAN_COLOUR = 5;

  /**
   * The limits shrink in proportion for a picture whose levels span less than this, such as a night
   * shot.
   */
  private static final int FULL_CONTRAST = 96;

  private static final int OUTLINE_SIDE = 12;
  private static final int OUTLINE = 32;

  /** Converting grey between formats parts its channels by up to this much. */
  private static final int GREY = 3;

  private Likeness() {}

  /** Says whether two sizes have one shape, as far as rounding allows. */
  public static boolean haveOneShape(int width, int height, int otherWidth, int otherHeight) {
    double slack = 1.5 / Math.min(width, otherWidth) + 1.5 / Math.min(height, otherHeight);
    return Math.abs(Math.log((double) width * otherHeight / height / otherWidth)) <= slack;
  }

  /** Returns a few bytes of a picture, by which most others can be ruled out. */
  public static byte[] outline(Pixels picture) {
    byte[] rgb = resized(picture, OUTLINE_SIDE, OUTLINE_SIDE).rgb();
    byte[] green = new byte[rgb.length / 3];
    for (int at = 0; at < green.length; at++) {
      green[at] = rgb[3 * at + 1];
    }
    return green;
  }

  public static boolean mayBeCopies(byte[] outline, byte[] other) {
    return IntStream.range(0, outline.length)
        .allMatch(at -> Math.abs((outline[at] & 0xff) - (other[at] & 0xff)) <= OUTLINE);
  }

  /** Compares two pictures at the size of the smaller. */
  public static boolean areCopies(Pixels one, Pixels other) {
    if (!haveOneShape(one.width(), one.height(), other.width(), other.height())) {
      return false;
    }
    int width = Math.min(one.width(), other.width());
    int height = Math.min(one.height(), other.height());
    byte[] first = resized(one, width, height).rgb();
    byte[] second = resized(other, width, height).rgb();
    if (isGrey(first) != isGrey(second)) {
      return false;
    }
    double contrast = Math.min(1, (double) Math.max(span(first), span(second)) / FULL_CONTRAST);
    float[] brightness = new float[width * height];
    float[] shares = {0.299f, 0.587f, 0.114f};
    double total = 0;
    for (int channel = 0; channel < 3; channel++) {
      float[] apart = new float[brightness.length];
      for (int at = 0; at < apart.length; at++) {
        apart[at] = (first[3 * at + channel] & 0xff) - (second[3 * at + channel] & 0xff);
        brightness[at] += shares[channel] * apart[at];
      }
      for (float mean : blurred(apart, width, 4)) {
        total += Math.abs(mean);
        if (Math.abs(mean) > contrast * COLOUR) {
          return false;
        }
      }
    }
    float[] near = blurred(brightness, width, 1);
    float[] around = blurred(brightness, width, 4);
    return total <= contrast * MEAN_COLOUR * first.length
        && IntStream.range(0, near.length)
            .allMatch(at -> Math.abs(near[at] - around[at]) <= contrast * DETAIL);
  }

  private static boolean isGrey(byte[] rgb) {
    return IntStream.range(0, rgb.length)
        .allMatch(at -> Math.abs((rgb[at] & 0xff) - (rgb[at - at % 3] & 0xff)) <= GREY);
  }

  private static int span(byte[] rgb) {
    IntSummaryStatistics levels =
        IntStream.range(0, rgb.length).map(at -> rgb[at] & 0xff).summaryStatistics();
    return levels.getMax() - levels.getMin();
  }

  private static Pixels resized(Pixels picture, int width, int height) {
    return picture.width() == width && picture.height() == height
        ? picture
        : ImageDecoder.framed(
            picture,
            Orientation.UPRIGHT,
            new Framing(
                Framing.Span.whole(width), Framing.Span.whole(height), Framing.Filter.BICUBIC));
  }

  /** Returns the mean of the square around each value. */
  private static float[] blurred(float[] values, int width, int radius) {
    return turnedMeans(turnedMeans(values, width, radius), values.length / width, radius);
  }

  /** Averages along each row, and makes the rows columns. */
  private static float[] turnedMeans(float[] values, int width, int radius) {
    int height = values.length / width;
    float[] means = new float[values.length];
    float[] sums = new float[width + 1];
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        sums[x + 1] = sums[x] + values[y * width + x];
      }
      for (int x = 0; x < width; x++) {
        int from = Math.max(0, x - radius);
        int to = Math.min(width, x + radius + 1);
        means[x * height + y] = (sums[to] - sums[from]) / (to - from);
      }
    }
    return means;
  }
}
