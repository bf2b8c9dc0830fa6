package imgest.model;

import imgest.api.VectorSpace;
import imgest.media.Framing;
import imgest.media.Pixels;
import imgest.model.arch.Architecture;
import imgest.model.arch.Tower;
import imgest.model.engine.Processor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a checkpoint with separate towers. Each half is loaded when it is first needed. */
final class CheckpointEncoder implements Encoder {
  private final Checkpoint checkpoint;
  private final Processor processor;
  private final Architecture architecture;
  private final Preprocessing preprocessing;
  private final Safetensors weights;
  private final EncoderSettings settings;
  private final Routes routes;
  private int batchSize;
  private @Nullable ImageHalf images;
  private @Nullable TextHalf texts;

  @SuppressWarnings("ArrayRecordComponent")
  private record Planes(float[] values) implements Input {}

  CheckpointEncoder(
      Checkpoint checkpoint,
      Architecture architecture,
      Preprocessing preprocessing,
      Safetensors weights,
      EncoderSettings settings,
      Processor processor) {
    this.processor = processor;
    this.checkpoint = checkpoint;
    this.architecture = architecture;
    this.preprocessing = preprocessing;
    this.weights = weights;
    this.settings = settings;
    this.routes = checkpoint.routes(settings);
  }

  @Override
  public VectorSpace space() {
    return checkpoint.space();
  }

  @Override
  public String device() {
    Route route = images().route();
    return processor.describe(route.engineName(), route.precision(), settings.threads());
  }

  @Override
  public void loadImageTower() {
    images().runner();
  }

  @Override
  public synchronized int batchSize() {
    if (batchSize == 0) {
      batchSize = settings.batchSizeOr(images().suitableBatchSize());
    }
    return batchSize;
  }

  @Override
  public int concurrency() {
    return settings.threads();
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
    return images().embed(batch.stream().map(input -> ((Planes) input).values()).toList());
  }

  @Override
  public float[] embedText(String text) {
    return embedTexts(List.of(text)).get(0);
  }

  @Override
  public int textBatchSize() {
    return TextHalf.BATCH_SIZE;
  }

  @Override
  public List<float[]> embedTexts(List<String> batch) {
    return checkpoint.explained(() -> texts().embed(batch));
  }

  private synchronized ImageHalf images() {
    if (images == null) {
      Preprocessing.Size input = preprocessing.kept();
      Tower tower =
          checkpoint.explained(
              () -> architecture.imageTower(weights.map(), input.width(), input.height()));
      images = new ImageHalf(checkpoint, tower, preprocessing, processor, routes);
    }
    return images;
  }

  private synchronized TextHalf texts() {
    if (texts == null) {
      int context = architecture.textContext().orElseThrow(checkpoint::readsOnlyImages);
      texts =
          new TextHalf(
              checkpoint,
              context,
              () -> architecture.textTower(weights.map()).orElseThrow(),
              routes,
              settings.threads());
    }
    return texts;
  }

  @Override
  public synchronized void close() {
    if (texts != null) {
      texts.close();
    }
    if (images != null) {
      images.close();
    }
  }
}
