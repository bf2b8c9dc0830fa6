package imgest.api;

/**
 * What makes vectors comparable with one another.
 *
 * @param model how the model was named; a label, not part of the identity
 * @param weights the digest of the weights, such as {@code sha256:...}
 * @param preprocessing the version of the steps from a file to the model's input
 * @param instruction the prompt that the model was given, or empty
 * @param dimension the model's own width, before any padding
 */
public record VectorSpace(
    String model, String weights, String preprocessing, String instruction, int dimension) {

  public boolean isSameAs(VectorSpace other) {
    return Fingerprint.sameWeights(weights, other.weights)
        && preprocessing.equals(other.preprocessing)
        && instruction.equals(other.instruction)
        && dimension == other.dimension;
  }

  /** Returns one line that tells this space from another. */
  public String describe() {
    return "%s (%s wide, weights %.19s, preprocessing %s%s)"
        .formatted(
            model,
            dimension,
            weights,
            preprocessing,
            instruction.isEmpty() ? "" : ", instruction \"" + instruction + "\"");
  }
}
