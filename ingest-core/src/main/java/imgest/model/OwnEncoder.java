package imgest.model;

import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import imgest.api.VectorSpace;
import imgest.media.Framing;
import imgest.media.Pixels;
import imgest.model.arch.CheckpointException;
import imgest.model.engine.ExportedModel;
import imgest.model.engine.Processor;
import imgest.row.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a user's own model. Each half is loaded when it is first needed. */
final class OwnEncoder implements Encoder {
  private static final int GPU_BATCH_SIZE = 32;

  private final OwnFamily family;
  private final Preprocessing steps;
  private final EncoderSettings settings;
  private final Processor processor;
  private @Nullable ExportedModel images;
  private @Nullable ExportedModel texts;
  private @Nullable HuggingFaceTokenizer tokenizer;
  private volatile boolean takesOnlyOne;

  @SuppressWarnings("ArrayRecordComponent")
  private record Planes(float[] values) implements Input {}

  OwnEncoder(OwnFamily family, EncoderSettings settings, Processor processor) {
    this.family = family;
    this.steps = family.model().steps();
    this.settings = settings;
    this.processor = processor;
  }

  @Override
  public VectorSpace space() {
    return family.checkpoint().space();
  }

  @Override
  public String device() {
    return processor.describe(
        family.isOnnx() ? "ONNX Runtime" : "PyTorch", "as exported", settings.threads());
  }

  /** A wrong size, output or width in the descriptor shows only when the model runs. */
  @Override
  public void loadImageTower() {
    embed(List.of(new Planes(new float[3 * steps.kept().width() * steps.kept().height()])));
  }

  /**
   * Many exports take only one, and a quantised one would let a batch's pictures affect each other.
   */
  @Override
  public int batchSize() {
    return settings.batchSizeOr(processor.isGpu() ? GPU_BATCH_SIZE : 1);
  }

  @Override
  public int concurrency() {
    return settings.threads();
  }

  @Override
  public Framing framing(int width, int height) {
    return steps.framing(width, height);
  }

  @Override
  public Input prepare(Pixels pixels) {
    return new Planes(steps.normalise(pixels));
  }

  @Override
  public List<float[]> embed(List<Input> batch) {
    return family.checkpoint().explained(() -> embedAsItCan(batch));
  }

  /** An export may have its batch size fixed at 1, which TorchScript shows only by failing. */
  private List<float[]> embedAsItCan(List<Input> batch) {
    if (batch.size() > 1 && !takesOnlyOne) {
      try {
        return embedTogether(batch);
      } catch (CheckpointException e) {
        takesOnlyOne = true;
      }
    }
    return batch.stream().map(input -> embedTogether(List.of(input)).get(0)).toList();
  }

  private List<float[]> embedTogether(List<Input> batch) {
    List<float[]> planes = batch.stream().map(input -> ((Planes) input).values()).toList();
    return UnitRows.of(
        images().run(planes, 3, steps.kept().height(), steps.kept().width()), batch.size());
  }

  private synchronized ExportedModel images() {
    if (images == null) {
      images = open(family.model().image(), processor);
    }
    return images;
  }

  private ExportedModel open(OwnModel.Part part, Processor where) {
    return new ExportedModel(
        family.files().get(part.file()), part.output(), family.dimension(), where);
  }

  @Override
  public synchronized float[] embedText(String text) {
    OwnModel.Text side = family.model().text();
    if (side == null) {
      throw family.checkpoint().readsOnlyImages();
    }
    return Vectors.normalised(family.checkpoint().explained(() -> run(side, text)));
  }

  private float[] run(OwnModel.Text side, String text) {
    if (tokenizer == null) {
      tokenizer = Tokenizer.openTruncating(family.files(), side.tokenizer(), side.length());
    }
    if (texts == null) {
      texts = open(side.part(), Processor.CPU);
    }
    long[] words =
        tokenizer.encode(side.lowerCase() ? text.toLowerCase(Locale.ROOT) : text).getIds();
    long[] ids = Arrays.copyOf(words, side.length());
    long[] mask = new long[side.length()];
    Arrays.fill(ids, words.length, ids.length, side.paddingId());
    Arrays.fill(mask, 0, words.length, 1);
    return texts.runText(ids, side.mask() ? mask : null, side.int32());
  }

  @Override
  public synchronized void close() {
    Stream.of(images, texts).filter(Objects::nonNull).forEach(ExportedModel::close);
    if (tokenizer != null) {
      tokenizer.close();
    }
  }
}
