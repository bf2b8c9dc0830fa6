package imgest.model;

import imgest.api.ErrorCode;
import imgest.api.VectorSpace;
import imgest.media.Framing;
import imgest.media.Pixels;
import java.util.List;

/** Turns pictures and text into unit vectors of one space. Every method is thread-safe. */
public interface Encoder extends AutoCloseable {
  VectorSpace space();

  /** Says in words where the model runs. */
  String device();

  /** Does now what the first {@link #embed} would, so that a model that cannot run fails early. */
  default void loadImageTower() {}

  /** Says whether {@link #embed} computes on the cores that decoding uses too. */
  default boolean usesTheCores() {
    return true;
  }

  /** Returns how many images a call to {@link #embed} should get. */
  int batchSize();

  /** Returns how many calls to {@link #embed} at once keep the device busy. */
  int concurrency();

  /** Says which pixels it wants of an upright picture of this size. */
  Framing framing(int width, int height);

  /** Does the per-image work ahead of {@link #embed}, on a decoding thread. */
  Input prepare(Pixels pixels);

  /**
   * Returns a vector for each input, in order. None depends on the others in the batch.
   *
   * @throws ImgestException with {@link ErrorCode#BAD_IMAGE} and the bare reason, if one of the
   *     pictures is at fault
   */
  List<float[]> embed(List<Input> batch);

  /**
   * Returns the vector of a text.
   *
   * @throws ImgestException if the model reads only images
   */
  float[] embedText(String text);

  /** Returns how many texts a call to {@link #embedTexts} should get at most. */
  default int textBatchSize() {
    return 1;
  }

  /** Returns what {@link #embedText} would for each text, in order. */
  default List<float[]> embedTexts(List<String> batch) {
    return batch.stream().map(this::embedText).toList();
  }

  @Override
  void close();

  /** A prepared image, of use only to the encoder that made it. */
  interface Input {}
}
