package imgest.model;

import imgest.api.VectorSpace;
import imgest.media.Framing;
import imgest.media.Pixels;
import imgest.model.arch.Computation;
import imgest.model.arch.QwenNetwork;
import imgest.model.engine.EagerEngine;
import imgest.model.engine.OutOfDeviceMemory;
import imgest.model.engine.Processor;
import imgest.row.Vectors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs Qwen3-VL-Embedding. On a CPU, all cores work on one batch, since a batch is so large. */
final class QwenEncoder implements Encoder {
  private static final int MAX_GPU_BATCH = 8;

  /** The activations of one picture at the default cap, with room for the batch beside it. */
  private static final long BYTES_A_PICTURE = 2L << 30;

  private final QwenFamily family;
  private final QwenNetwork network;
  private final EncoderSettings settings;
  private final Processor processor;
  private final QwenPrompt prompt;
  private final int[] imagePrompt;
  private final int batchSize;
  private @Nullable EagerEngine engine;

  private record Prepared(QwenNetwork.Picture picture) implements Input {}

  QwenEncoder(
      QwenFamily family, QwenNetwork network, EncoderSettings settings, Processor processor) {
    this.family = family;
    this.network = network;
    this.settings = settings;
    this.processor = processor;
    this.prompt = new QwenPrompt(family.files());
    this.imagePrompt = prompt.forImage(family.instruction());
    long spare = processor.isGpu() ? processor.freeBytes().getAsLong() - family.bytesNeeded() : 0;
    this.batchSize = settings.batchSizeOr(Math.min(MAX_GPU_BATCH, spare / BYTES_A_PICTURE));
  }

  @Override
  public VectorSpace space() {
    return family.checkpoint().space();
  }

  @Override
  public String device() {
    return processor.describe("PyTorch", settings.precision(), settings.threads());
  }

  @Override
  public void loadImageTower() {
    engine();
  }

  @Override
  public int batchSize() {
    return batchSize;
  }

  @Override
  public int concurrency() {
    return 1;
  }

  @Override
  public Framing framing(int width, int height) {
    return new TokenBudget(network.tokenSide(), family.asked().maxImageTokens())
        .framing(width, height);
  }

  @Override
  public Input prepare(Pixels pixels) {
    return new Prepared(network.cut(pixels.rgb(), pixels.width(), pixels.height()));
  }

  @Override
  public List<float[]> embed(List<Input> batch) {
    List<QwenNetwork.Picture> pictures =
        batch.stream().map(input -> ((Prepared) input).picture()).toList();
    return UnitRows.of(run(network.images(imagePrompt, pictures)), batch.size());
  }

  @Override
  public float[] embedText(String text) {
    try {
      return Vectors.normalised(
          run(network.text(prompt.forText(family.asked().queryInstruction(), text))));
    } catch (OutOfDeviceMemory e) {
      throw e.explained(device());
    }
  }

  private float[] run(Computation computation) {
    return family.checkpoint().explained(() -> engine().run(computation));
  }

  private synchronized EagerEngine engine() {
    if (engine == null) {
      engine =
          new EagerEngine(
              processor,
              settings.precision(),
              EagerEngine.Storage.AS_PUBLISHED,
              settings.threads());
    }
    return engine;
  }

  @Override
  public synchronized void close() {
    prompt.close();
    if (engine != null) {
      engine.close();
    }
  }
}
