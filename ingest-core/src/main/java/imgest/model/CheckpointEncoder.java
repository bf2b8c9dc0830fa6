package imgest.model;

import imgest.api.Engine;
import imgest.api.Precision;
import imgest.api.VectorSpace;
import imgest.media.Framing;
import imgest.media.Pixels;
import imgest.model.arch.Architecture;
import imgest.model.arch.TextTower;
import imgest.model.arch.Tower;
import imgest.model.arch.Weights;
import imgest.model.engine.CompiledRunner;
import imgest.model.engine.EagerEngine;
import imgest.model.engine.Processor;
import imgest.model.engine.Runner;
import imgest.row.Vectors;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a checkpoint with separate towers. Text is always on the CPU, where it answers soonest. Each
 * half is loaded when it is first needed.
 */
final class CheckpointEncoder implements Encoder {
  /** The activations of more tokens no longer fit a core's cache, and are no faster. */
  private static final int COMPILED_BATCH_TOKENS = 256;

  private static final int CPU_BATCH_SIZE = 4;

  private static final int MAX_GPU_BATCH_SIZE = 64;
  private static final long GPU_BYTES_A_PICTURE = 128 << 20;

  private final Checkpoint checkpoint;
  private final Processor processor;
  private final Architecture architecture;
  private final Preprocessing preprocessing;
  private final Weights weights;
  private final Tower imageTower;
  private final EncoderSettings wanted;
  private final EncoderSettings images;
  private int batchSize;
  private @Nullable Runner imageRunner;
  private @Nullable TextHalf textHalf;

  private record TextHalf(Tokenizer tokenizer, TextTower tower, Runner runner) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Planes(float[] values) implements Input {}

  CheckpointEncoder(
      Checkpoint checkpoint,
      Architecture architecture,
      Preprocessing preprocessing,
      Weights weights,
      EncoderSettings settings,
      Processor processor) {
    this.processor = processor;
    this.checkpoint = checkpoint;
    this.architecture = architecture;
    this.preprocessing = preprocessing;
    this.weights = weights;
    this.wanted = settings;
    this.images = settings.forImages(checkpoint.passedGate(), processor);
    Preprocessing.Size input = preprocessing.kept();
    this.imageTower = architecture.imageTower(weights, input.width(), input.height());
  }

  @Override
  public VectorSpace space() {
    return checkpoint.space();
  }

  @Override
  public String device() {
    return processor.describe(
        images.engine() == Engine.ONNX ? "ONNX Runtime" : "PyTorch",
        images.precision(),
        images.threads());
  }

  @Override
  public void loadImageTower() {
    imageRunner();
  }

  private synchronized Runner imageRunner() {
    if (imageRunner == null) {
      Preprocessing.Size size = preprocessing.kept();
      imageRunner =
          images.engine() == Engine.ONNX
              ? CompiledRunner.forImages(
                  checkpoint.graphs(), imageTower, size.width(), size.height(), images.precision())
              : eager(imageTower, processor, images.precision());
    }
    return imageRunner;
  }

  @Override
  public synchronized int batchSize() {
    if (batchSize == 0) {
      batchSize = images.batchSizeOr(suitableBatchSize());
    }
    return batchSize;
  }

  private long suitableBatchSize() {
    if (processor.isGpu()) {
      return Math.min(MAX_GPU_BATCH_SIZE, processor.freeBytes().getAsLong() / GPU_BYTES_A_PICTURE);
    }
    return images.engine() == Engine.ONNX
        ? Math.min(CPU_BATCH_SIZE, COMPILED_BATCH_TOKENS / imageTower.tokens())
        : CPU_BATCH_SIZE;
  }

  @Override
  public int concurrency() {
    return images.threads();
  }

  @Override
  public Framing framing(int width, int height) {
    return preprocessing.framing(width, height);
  }

  @Override
  public Input prepare(Pixels pixels) {
    return new Planes(preprocessing.normalise(pixels));
  }

  @Override
  public List<float[]> embed(List<Input> batch) {
    List<float[]> planes = batch.stream().map(input -> ((Planes) input).values()).toList();
    Preprocessing.Size size = preprocessing.kept();
    float[] output = imageRunner().run(planes, 3, size.height(), size.width());
    return UnitRows.of(output, batch.size());
  }

  @Override
  public float[] embedText(String text) {
    return checkpoint.explained(
        () -> {
          TextHalf half = textHalf();
          int[] ids = half.tokenizer().encode(text);
          float[] input = half.tower().embedTokens(ids);
          return Vectors.normalised(
              half.runner().run(List.of(input), ids.length, half.tower().width()));
        });
  }

  private synchronized TextHalf textHalf() {
    if (textHalf == null) {
      TextTower tower = architecture.textTower(weights).orElseThrow(checkpoint::readsOnlyImages);
      // Reading the vocabulary takes as long as loading the tower.
      CompletableFuture<Tokenizer> tokenizer =
          CompletableFuture.supplyAsync(() -> checkpoint.tokenizer(tower.contextLength()));
      // Always fp32: converting the weights would take longer than the few texts of a search.
      Runner runner =
          wanted.engine() == Engine.PYTORCH
              ? eager(tower, Processor.CPU, Precision.FP32)
              : CompiledRunner.forText(checkpoint.graphs(), tower, wanted.threads());
      try {
        textHalf = new TextHalf(tokenizer.join(), tower, runner);
      } catch (CompletionException e) {
        runner.close();
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
    }
    return textHalf;
  }

  private static Runner eager(Tower tower, Processor where, Precision precision) {
    return new EagerEngine(where, precision, EagerEngine.Storage.AS_COMPUTED, 1).runnerOf(tower);
  }

  @Override
  public synchronized void close() {
    if (textHalf != null) {
      textHalf.tokenizer().close();
      textHalf.runner().close();
    }
    if (imageRunner != null) {
      imageRunner.close();
    }
  }
}
