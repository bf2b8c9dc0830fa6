package imgest.model;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.ModelApi;
import imgest.api.VectorSpace;
import imgest.media.Framing;
import imgest.media.Pixels;
import imgest.model.remote.EmbeddingCalls;
import imgest.model.remote.Png;
import imgest.model.remote.TestCards;
import java.util.List;

/**
 * Embeds through a server. Pictures are sized here, so that the server's own cap does not decide.
 */
record EndpointEncoder(
    EmbeddingCalls calls, VectorSpace space, ModelSettings asked, EncoderSettings settings)
    implements Encoder {
  private static final int IMAGES_A_REQUEST = 8;
  private static final int IMAGES_IN_FLIGHT = 16;

  private record Encoded(String png) implements Input {}

  @Override
  public String device() {
    return "its server (%s, %s requests at once)".formatted(calls.api(), concurrency());
  }

  @Override
  public boolean usesTheCores() {
    return false;
  }

  @Override
  public int batchSize() {
    return Math.min(calls.mostImages(), settings.batchSizeOr(IMAGES_A_REQUEST));
  }

  @Override
  public int concurrency() {
    return asked.requests() > 0 ? asked.requests() : Math.max(2, IMAGES_IN_FLIGHT / batchSize());
  }

  @Override
  public Framing framing(int width, int height) {
    TokenBudget budget = new TokenBudget(TokenBudget.PUBLISHED_SIDE, asked.maxImageTokens());
    return calls.api() == ModelApi.VLLM
        ? budget.framing(width, height)
        : budget.shrinking(width, height);
  }

  @Override
  public Input prepare(Pixels pixels) {
    return new Encoded(Png.base64(pixels));
  }

  @Override
  public List<float[]> embed(List<Input> batch) {
    try {
      return send(batch);
    } catch (EmbeddingCalls.Refused refusal) {
      requireWorking();
      throw new ImgestException(
          ErrorCode.BAD_IMAGE, "the server rejects it: " + refusal.getMessage(), refusal);
    }
  }

  /** A server that refuses everything must stop the run, and not have every file noted as bad. */
  private void requireWorking() {
    try {
      send(List.of(prepare(TestCards.first())));
    } catch (EmbeddingCalls.Refused e) {
      throw calls
          .endpoint()
          .unusable(
              "to a test picture that it took before, " + e.getMessage(),
              "Check its log, and run again to do the rest");
    }
  }

  private List<float[]> send(List<Input> batch) {
    List<float[]> vectors =
        calls.images(
            batch.stream().map(input -> ((Encoded) input).png()).toList(),
            QwenPrompt.defused(space.instruction()));
    vectors.forEach(this::requireWidth);
    return vectors;
  }

  @Override
  public float[] embedText(String text) {
    try {
      float[] vector =
          calls
              .text(
                  calls.api() == ModelApi.VLLM ? QwenPrompt.defused(text) : text,
                  QwenPrompt.defused(asked.queryInstruction()))
              .vector();
      requireWidth(vector);
      return vector;
    } catch (EmbeddingCalls.Refused e) {
      throw calls
          .endpoint()
          .unusable(
              "to that text, " + e.getMessage(), "Shorten it, or check that the model embeds text");
    }
  }

  private void requireWidth(float[] vector) {
    if (vector.length != space.dimension()) {
      throw calls
          .endpoint()
          .unusable(
              "it gave %s values, after %s at the start"
                  .formatted(vector.length, space.dimension()),
              "Check that one model answers at that address");
    }
  }

  /** Idle connections close by themselves. */
  @Override
  public void close() {}
}
