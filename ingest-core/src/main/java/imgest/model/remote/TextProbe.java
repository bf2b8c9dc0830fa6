package imgest.model.remote;

import imgest.api.ModelApi;
import imgest.model.remote.EmbeddingCalls.EmbeddedText;
import imgest.row.Vectors;
import java.util.Optional;

/**
 * Checks that a server's text vectors match its picture vectors. A server that tokenizes wrongly
 * still answers with HTTP 200 and a vector of the right width.
 */
public final class TextProbe {
  private TextProbe() {}

  /** Takes the vectors of the {@link TestCards}, and returns a warning if one is due. */
  public static Optional<String> warning(
      EmbeddingCalls calls, String instruction, float[] firstCard, float[] secondCard) {
    EmbeddedText first;
    EmbeddedText second;
    try {
      first = calls.text(TestCards.FIRST_CAPTION, instruction);
      second = calls.text(TestCards.SECOND_CAPTION, instruction);
    } catch (EmbeddingCalls.Refused picturesOnly) {
      // Such a model can fill a store, and a text query reports the refusal itself.
      return Optional.empty();
    }
    // Unpadded texts may pass the comparison below by chance, so padding is checked first.
    boolean siglip = calls.model().isSiglip();
    if (siglip && calls.api() == ModelApi.INFINITY) {
      return warning(
          calls,
          "Infinity does not pad SigLIP's texts",
          "Serve it with vLLM, or run the model in imgest");
    }
    if (siglip && calls.api() == ModelApi.VLLM_CLIP && first.tokens() != second.tokens()) {
      return warning(
          calls,
          "it does not pad SigLIP's texts",
          "Upgrade vLLM to a release whose embedding requests take \"padding\"");
    }
    if (finds(first, firstCard, secondCard) && finds(second, secondCard, firstCard)) {
      return Optional.empty();
    }
    return warning(
        calls,
        "the vectors of two test pictures and of their captions do not match",
        "Check --model-api and the server's chat template, and that a SigLIP model has \"siglip\""
            + " in its name");
  }

  private static boolean finds(EmbeddedText caption, float[] own, float[] other) {
    return caption.vector().length == own.length
        && Vectors.cosine(caption.vector(), own) > Vectors.cosine(caption.vector(), other);
  }

  private static Optional<String> warning(EmbeddingCalls calls, String cause, String remedy) {
    return Optional.of(
        "Searches by text will rank badly with the model at %s: %s. Pictures are not affected. %s."
            .formatted(calls.endpoint().address(), cause, remedy));
  }
}
