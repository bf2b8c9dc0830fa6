package imgest.model.arch;

import imgest.model.arch.Linear.Feed;

/** The text tower of CLIP and SigLIP: the vector is what the last position becomes. */
public final class TextTower implements Tower {
  private final Weight vocabulary;
  private final Weight positions;
  private final Transformer transformer;
  private final Linear projection;

  TextTower(
      Weights weights,
      Dimensions size,
      int words,
      int context,
      TensorOps.Mask mask,
      Linear projection) {
    String embeddings = "text_model.embeddings.";
    this.vocabulary = weights.get(embeddings + "token_embedding.weight", words, size.width());
    this.positions = weights.get(embeddings + "position_embedding.weight", context, size.width());
    this.transformer =
        new Transformer(
            Transformer.clipBlocks(weights, size, "text_model"),
            mask,
            weights.norm("text_model.final_layer_norm", size));
    this.projection = projection;
  }

  private TextTower(TextTower original, Folding folding) {
    this.vocabulary = original.vocabulary;
    this.positions = original.positions;
    this.transformer = original.transformer.foldedForOneToken(folding, folding.entry());
    this.projection =
        folding.reader(original.transformer.finalNorm(), original.projection, Feed.EXACT);
  }

  @Override
  public Folded folded() {
    return Folded.by(width(), folding -> new TextTower(this, folding));
  }

  /** Says whether every text is padded to the full context, as it is where no mask hides that. */
  public boolean hasFixedLength() {
    return transformer.mask() == TensorOps.Mask.NONE;
  }

  @Override
  public int width() {
    return (int) positions.shape()[1];
  }

  /**
   * Returns the tower's input, [1, n, w]. The rows are read from the mapped file, so that no engine
   * has to hold the vocabulary, which is most of SigLIP 2's checkpoint.
   */
  public float[] embedTokens(int[] ids) {
    float[] input = positions.rows(0, ids.length).toFloats();
    for (int position = 0; position < ids.length; position++) {
      if (ids[position] >= vocabulary.shape()[0]) {
        throw new CheckpointException("its tokenizer.json has more tokens than its weights");
      }
      float[] token = vocabulary.rows(ids[position], 1).toFloats();
      for (int i = 0; i < token.length; i++) {
        input[position * token.length + i] += token[i];
      }
    }
    return input;
  }

  @Override
  public <T> T forward(TensorOps<T> ops, T input) {
    return ops.linear(transformer.oneToken(ops, input, -1), projection);
  }

  @Override
  public long tokens() {
    return positions.shape()[0];
  }
}
