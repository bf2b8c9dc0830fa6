package imgest.model;

import imgest.api.VectorSpace;
import imgest.row.Vectors;
import java.util.Arrays;
import java.util.List;

/** A Matryoshka model of which only the leading values are kept. */
public record CutModel(Model whole, int dimension) implements Model {
  @Override
  public String name() {
    return whole.name();
  }

  @Override
  public int narrowest() {
    return whole.narrowest();
  }

  @Override
  public boolean isInstructed() {
    return whole.isInstructed();
  }

  @Override
  public boolean hasTokenCap() {
    return whole.hasTokenCap();
  }

  @Override
  public void requireRoom(EncoderSettings settings) {
    whole.requireRoom(settings);
  }

  @Override
  public VectorSpace space() {
    VectorSpace space = whole.space();
    return new VectorSpace(
        space.model(), space.weights(), space.preprocessing(), space.instruction(), dimension);
  }

  @Override
  public Encoder load(EncoderSettings settings) {
    return cutting(whole.load(settings));
  }

  /** Takes an encoder of the whole model. */
  public Encoder cutting(Encoder encoder) {
    VectorSpace space = space();
    return new ForwardingEncoder(encoder) {
      @Override
      public VectorSpace space() {
        return space;
      }

      @Override
      public List<float[]> embed(List<Input> batch) {
        return encoder.embed(batch).stream().map(CutModel.this::cut).toList();
      }

      @Override
      public float[] embedText(String text) {
        return cut(encoder.embedText(text));
      }

      @Override
      public List<float[]> embedTexts(List<String> batch) {
        return encoder.embedTexts(batch).stream().map(CutModel.this::cut).toList();
      }
    };
  }

  private float[] cut(float[] vector) {
    return Vectors.normalised(Arrays.copyOf(vector, dimension));
  }
}
