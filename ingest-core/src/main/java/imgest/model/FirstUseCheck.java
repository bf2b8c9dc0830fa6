package imgest.model;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.Precision;
import imgest.model.arch.Tower;
import imgest.model.engine.CompiledCache;
import imgest.row.Vectors;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Lets a tower earn int8, by embedding built-in samples with it and in fp32. The verdict is kept
 * with the compiled model, so each kind of CPU checks each model once.
 *
 * @param name of the tower in the cache
 * @param subject what the tower reads, in the plural
 * @param samples embeds the samples by a route
 */
record FirstUseCheck(
    Supplier<CompiledCache> cache,
    Routes routes,
    Listener listener,
    Tower tower,
    String name,
    String subject,
    Function<Route, List<float[]>> samples)
    implements Predicate<Route> {
  /** These are stricter than the gate, which also has to allow for decoding and for rare inputs. */
  private static final double LEAST_MEAN = 0.995;

  private static final double LEAST_WORST = 0.98;

  /** A narrower tower is no faster in int8, and has too few channels to spread its large ones. */
  private static final int LEAST_WIDTH = 128;

  private static final String PASSED = "passed";

  @Override
  public boolean test(Route route) {
    if (tower.width() < LEAST_WIDTH) {
      return false;
    }
    try {
      return cache
          .get()
          .remembered(name + "-" + routes.kernelsOf(route) + ".verdict", () -> verdict(route))
          .startsWith(PASSED);
    } catch (ImgestException e) {
      if (e.code() != ErrorCode.MODEL_UNSUPPORTED) {
        throw e;
      }
      listener.warning("A slower engine is used. " + e.getMessage());
      return false;
    }
  }

  private String verdict(Route route) {
    listener.notice(
        "Checking once whether int8 on %s gives this model's vectors for %s"
            .formatted(route.engineName(), subject));
    List<float[]> exact = samples.apply(new Route(route.engine(), Precision.FP32));
    List<float[]> fast = samples.apply(route);
    DoubleSummaryStatistics cosines =
        IntStream.range(0, exact.size())
            .mapToDouble(i -> Vectors.cosine(exact.get(i), fast.get(i)))
            .summaryStatistics();
    String figures =
        String.format(
            Locale.ROOT, "mean cosine %.4f, worst %.4f", cosines.getAverage(), cosines.getMin());
    if (cosines.getAverage() >= LEAST_MEAN && cosines.getMin() >= LEAST_WORST) {
      return PASSED + ": " + figures;
    }
    listener.notice(
        "int8 on %s is not used for %s: it reaches only a %s"
            .formatted(route.engineName(), subject, figures));
    return "failed: " + figures;
  }
}
