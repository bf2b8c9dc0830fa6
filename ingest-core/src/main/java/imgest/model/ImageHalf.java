package imgest.model;

import imgest.api.Engine;
import imgest.api.Precision;
import imgest.model.arch.Tower;
import imgest.model.engine.EagerEngine;
import imgest.model.engine.OnnxRunner;
import imgest.model.engine.Processor;
import imgest.model.engine.Runner;
import imgest.model.engine.onednn.OneDnnRunner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A checkpoint's image tower. Its route is chosen, and it is loaded, when each is first needed. */
final class ImageHalf implements AutoCloseable {
  /** The activations of more tokens no longer fit a core's cache, and are no faster. */
  private static final int COMPILED_BATCH_TOKENS = 256;

  private static final int CPU_BATCH_SIZE = 4;
  private static final int MAX_GPU_BATCH_SIZE = 64;
  private static final long GPU_BYTES_A_PICTURE = 128 << 20;

  private final Checkpoint checkpoint;
  private final Tower tower;
  private final Preprocessing preprocessing;
  private final Preprocessing.Size size;
  private final Processor processor;
  private final Routes routes;
  private @Nullable Route route;
  private @Nullable Runner runner;

  ImageHalf(
      Checkpoint checkpoint,
      Tower tower,
      Preprocessing preprocessing,
      Processor processor,
      Routes routes) {
    this.checkpoint = checkpoint;
    this.tower = tower;
    this.preprocessing = preprocessing;
    this.size = preprocessing.kept();
    this.processor = processor;
    this.routes = routes;
  }

  synchronized Route route() {
    if (route == null) {
      FirstUseCheck check =
          checkpoint.firstUseCheck(routes, tower, name(), "pictures", this::embedSamples);
      route = routes.forImages(processor, checkpoint.gate().images(), check);
    }
    return route;
  }

  synchronized Runner runner() {
    if (runner == null) {
      runner = load(route());
    }
    return runner;
  }

  long suitableBatchSize() {
    if (processor.isGpu()) {
      return Math.min(MAX_GPU_BATCH_SIZE, processor.freeBytes().getAsLong() / GPU_BYTES_A_PICTURE);
    }
    return route().engine() == Engine.PYTORCH
        ? CPU_BATCH_SIZE
        : Math.min(CPU_BATCH_SIZE, COMPILED_BATCH_TOKENS / tower.tokens());
  }

  /** Takes each picture's normalised planes. */
  List<float[]> embed(List<float[]> planes) {
    return embed(runner(), planes);
  }

  private List<float[]> embed(Runner loaded, List<float[]> planes) {
    return UnitRows.of(loaded.run(planes, 3, size.height(), size.width()), planes.size());
  }

  private List<float[]> embedSamples(Route tried) {
    try (Runner loaded = load(tried)) {
      return Samples.pictures(size.width(), size.height()).stream()
          .map(picture -> embed(loaded, List.of(preprocessing.normalise(picture))).get(0))
          .toList();
    }
  }

  private Runner load(Route chosen) {
    Precision precision = chosen.precision();
    return switch (chosen.engine()) {
      case ONEDNN -> OneDnnRunner.of(checkpoint.compiled(), name(), tower, precision);
      case ONNX ->
          OnnxRunner.forImages(
              checkpoint.compiled(), name(), tower, size.width(), size.height(), precision);
      case PYTORCH, AUTO -> EagerEngine.runnerOf(tower, processor, precision);
    };
  }

  private String name() {
    return "image-" + size.width() + "x" + size.height();
  }

  @Override
  public synchronized void close() {
    if (runner != null) {
      runner.close();
    }
  }
}
