package imgest.api;

import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Stands for a server's weights, which cannot be hashed: its vector for a built-in picture,
 * projected down to a few bytes. A server's arithmetic varies a little, so two need only be close.
 */
@Internal
public final class Fingerprint {
  private static final String PREFIX = "probe:";
  private static final int BYTES = 48;
  private static final double SAME_MODEL = 0.98;

  private Fingerprint() {}

  /** Takes a unit vector. Stores record the result: keep the recipe. */
  public static String of(float[] vector) {
    Random signs = new Random(1);
    byte[] projections = new byte[BYTES];
    for (int i = 0; i < BYTES; i++) {
      double sum = 0;
      for (float value : vector) {
        sum += signs.nextBoolean() ? value : -value;
      }
      projections[i] = (byte) Math.max(-127, Math.min(127, Math.round(32 * sum)));
    }
    return PREFIX + HexFormat.of().formatHex(projections);
  }

  /** Compares the weights of two spaces, each a hash or a fingerprint. */
  public static boolean sameWeights(String one, String other) {
    String form = PREFIX + "\\p{XDigit}{" + 2 * BYTES + "}";
    return one.equals(other)
        || (one.matches(form)
            && other.matches(form)
            && cosine(bytes(one), bytes(other)) >= SAME_MODEL);
  }

  private static byte[] bytes(String fingerprint) {
    return HexFormat.of().parseHex(fingerprint.substring(PREFIX.length()));
  }

  private static double cosine(byte[] one, byte[] other) {
    return dot(one, other) / Math.sqrt(dot(one, one) * dot(other, other));
  }

  private static double dot(byte[] one, byte[] other) {
    return IntStream.range(0, BYTES).map(i -> one[i] * other[i]).sum();
  }
}
