package imgest.model;

import imgest.api.Engine;
import imgest.api.Listener;
import imgest.api.Precision;
import imgest.model.engine.OnnxRunner;
import imgest.model.engine.Processor;
import imgest.model.engine.onednn.Arithmetic;
import imgest.model.engine.onednn.OneDnn;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the engine and the precision of a model's towers. It takes the fastest route that the
 * settings allow, the device has, and the model is known to bear.
 */
final class Routes {
  private static final List<Route> FASTEST_FIRST =
      List.of(
          new Route(Engine.ONEDNN, Precision.INT8),
          new Route(Engine.ONNX, Precision.INT8),
          new Route(Engine.PYTORCH, Precision.FP16),
          new Route(Engine.PYTORCH, Precision.BF16),
          new Route(Engine.ONNX, Precision.FP32),
          new Route(Engine.PYTORCH, Precision.FP32),
          new Route(Engine.ONEDNN, Precision.FP32));

  /** The kernels with which the gate was measured. Others must pass the check first. */
  private static final Set<String> GATED_KERNELS =
      Stream.of(Arithmetic.AVX2, Arithmetic.AVX512_VNNI, Arithmetic.AVX512_BF16, Arithmetic.AMX)
          .map(arithmetic -> Engine.ONEDNN + "-" + arithmetic)
          .collect(Collectors.toUnmodifiableSet());

  private final EncoderSettings asked;
  private final Machine machine;
  private final Listener listener;
  private boolean toldOfObstacle;

  /** What the choice needs to know of the CPU and its libraries. */
  interface Machine {
    /** Says whether imgest comes with oneDNN for this system. */
    default boolean offersOneDnn() {
      return OneDnn.isOffered();
    }

    default Optional<String> oneDnnObstacle() {
      return OneDnn.obstacle();
    }

    /** Names the kernels that an engine's int8 uses on this CPU. */
    default String int8Kernels(Engine engine) {
      return engine == Engine.ONEDNN ? Arithmetic.ofThisCpu().toString() : OnnxRunner.int8Kernels();
    }
  }

  Routes(EncoderSettings asked, Listener listener) {
    this(asked, new Machine() {}, listener);
  }

  Routes(EncoderSettings asked, Machine machine, Listener listener) {
    this.asked = asked;
    this.machine = machine;
    this.listener = listener;
  }

  /** Returns the engines that have a precision. */
  static List<Engine> enginesWith(Precision precision) {
    return FASTEST_FIRST.stream()
        .filter(route -> route.precision() == precision)
        .map(Route::engine)
        .toList();
  }

  /** Loads the native library that a text will most likely need. */
  static void preload() {
    if (!OneDnn.isOffered() || OneDnn.obstacle().isPresent()) {
      OnnxRunner.engine();
    }
  }

  /**
   * Chooses for pictures.
   *
   * @param passedGate the precisions in which the project has seen these weights pass the gate
   * @param check says whether an int8 route that the gate does not cover agrees with fp32
   */
  Route forImages(Processor processor, List<String> passedGate, Predicate<Route> check) {
    return choose(asked.precision(), route -> isFastOn(processor, route), passedGate, check);
  }

  /** Chooses for texts, which are embedded on the CPU, in int8 or fp32. */
  Route forTexts(List<String> passedGate, Predicate<Route> check) {
    Precision precision = isHalf(asked.precision()) ? Precision.FP32 : asked.precision();
    return choose(precision, route -> !isHalf(route.precision()), passedGate, check);
  }

  /** Names a route's kernels, so that a check on one kind of CPU does not vouch for another. */
  String kernelsOf(Route route) {
    return route.engine() + "-" + machine.int8Kernels(route.engine());
  }

  private Route choose(
      Precision precision,
      Predicate<Route> suits,
      List<String> passedGate,
      Predicate<Route> check) {
    List<Route> allowed =
        FASTEST_FIRST.stream()
            .filter(route -> asked.engine() == Engine.AUTO || asked.engine() == route.engine())
            .filter(route -> precision == Precision.AUTO || precision == route.precision())
            .filter(suits)
            .toList();
    // The last is fp32, or is what the user has named, and needs no evidence.
    for (Route route : allowed.subList(0, allowed.size() - 1)) {
      boolean borne =
          precision != Precision.AUTO
              || route.precision() == Precision.FP32
              || passedGate.contains(route.precision().toString());
      if (isUsable(route, borne, check)) {
        return route;
      }
    }
    return allowed.get(allowed.size() - 1);
  }

  private boolean isFastOn(Processor processor, Route route) {
    if (processor.isGpu() && route.engine() != Engine.PYTORCH) {
      return false;
    }
    return route.precision() == asked.precision()
        || switch (route.precision()) {
          case FP16 -> processor.isGpu();
          case BF16 -> processor.hasBfloat16();
          case INT8, FP32, AUTO -> true;
        };
  }

  /** Takes whether the user, or the gate, vouches for the route's precision with this model. */
  private boolean isUsable(Route route, boolean borne, Predicate<Route> check) {
    if (route.precision() != Precision.INT8) {
      return borne;
    }
    return loads(route.engine())
        && ((borne && GATED_KERNELS.contains(kernelsOf(route))) || check.test(route));
  }

  private synchronized boolean loads(Engine engine) {
    if (engine != Engine.ONEDNN) {
      return true;
    }
    // For a user who names the engine, the runner says why it does not load.
    if (!machine.offersOneDnn() || asked.engine() == Engine.ONEDNN) {
      return machine.oneDnnObstacle().isEmpty();
    }
    Optional<String> obstacle = machine.oneDnnObstacle();
    if (obstacle.isPresent() && !toldOfObstacle) {
      toldOfObstacle = true;
      listener.warning(
          "oneDNN did not load (%s), so the slower ONNX Runtime is used".formatted(obstacle.get()));
    }
    return obstacle.isEmpty();
  }

  private static boolean isHalf(Precision precision) {
    return precision == Precision.BF16 || precision == Precision.FP16;
  }
}
