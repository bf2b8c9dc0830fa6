package imgest.model;

import imgest.media.Pixels;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The pictures and texts of the {@link FirstUseCheck}. They are the same on every machine. */
final class Samples {
  static final List<String> TEXTS =
      List.of(
          "cat",
          "a red car",
          "a photo of a dog on a beach.",
          "Two children are flying a kite in the park at sunset",
          "invoice no. 2024-0117, total 1,280.00",
          "women's black leather ankle boots, size 38, side zip, waterproof, with a low block heel",
          "an aerial view of container ships in a harbour",
          "X-ray",
          "ein Fahrrad vor einem alten Haus",
          "猫",
          "海边的一只狗",
          "夜晚灯火通明的城市街道，行人撑着雨伞");

  private static final int PICTURES = 8;

  private Samples() {}

  /** Returns a picture of one strong colour, and scenes from a few flat shapes to dense texture. */
  static List<Pixels> pictures(int width, int height) {
    return IntStream.range(0, PICTURES).mapToObj(number -> scene(number, width, height)).toList();
  }

  /**
   * Heaps shaded discs on white, many small and few large. Such a heap has the edges and the
   * spectrum of a photograph.
   */
  private static Pixels scene(int number, int width, int height) {
    Random random = new Random(number);
    Pixels picture = new Pixels(width, height, new byte[3 * width * height]);
    Arrays.fill(picture.rgb(), (byte) 255);
    int discs = (int) Math.pow(3, number) - 1;
    // Without discs it is cyan, on which int8 can be far off where it is close on white.
    for (int red = 0; discs == 0 && red < picture.rgb().length; red += 3) {
      picture.rgb()[red] = 0;
    }
    for (int disc = 0; disc < discs; disc++) {
      double radius = Math.min(width, height) * 0.4 / Math.sqrt(1 + disc * random.nextDouble());
      paintDisc(picture, radius, number % 2 == 0 ? 0 : 8, random);
    }
    return picture;
  }

  private static void paintDisc(Pixels picture, double radius, int grain, Random random) {
    int centreX = random.nextInt(picture.width());
    int centreY = random.nextInt(picture.height());
    int grey = random.nextInt(256);
    int[] colour = IntStream.range(0, 3).map(i -> grey + random.nextInt(97) - 48).toArray();
    double slope = random.nextGaussian() * 30 / radius;
    int reach = (int) radius;
    int right = Math.min(picture.width(), centreX + reach + 1);
    int bottom = Math.min(picture.height(), centreY + reach + 1);
    for (int y = Math.max(0, centreY - reach); y < bottom; y++) {
      for (int x = Math.max(0, centreX - reach); x < right; x++) {
        if (Math.hypot(x - centreX, y - centreY) <= radius) {
          double shade = slope * (y - centreY) + grain * random.nextGaussian();
          for (int channel = 0; channel < 3; channel++) {
            picture.rgb()[3 * (y * picture.width() + x) + channel] =
                (byte) Math.max(0, Math.min(255, (int) (colour[channel] + shade)));
          }
        }
      }
    }
  }
}
