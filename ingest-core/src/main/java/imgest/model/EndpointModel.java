package imgest.model;

import imgest.api.Fingerprint;
import imgest.api.Listener;
import imgest.api.ModelApi;
import imgest.api.VectorSpace;
import imgest.model.remote.EmbeddingCalls;
import imgest.model.remote.Endpoint;
import imgest.model.remote.Png;
import imgest.model.remote.ServedModel;
import imgest.model.remote.TestCards;
import imgest.model.remote.TextProbe;
import imgest.row.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A model behind HTTP. The server is first asked when something about the model is needed. */
final class EndpointModel implements Model {
  private static final int PREPROCESSING_VERSION = 1;
  private static final double TOO_ALIKE = 0.999;

  private final Endpoint endpoint;
  private final String servedName;
  private final ModelSettings asked;
  private final Listener listener;
  private @Nullable Contact contact;

  private record Contact(EmbeddingCalls calls, VectorSpace space) {}

  /** What follows a {@code #} names one of the server's models. */
  EndpointModel(
      String url, ModelSettings asked, Map<String, String> environment, Listener listener) {
    this.endpoint = new Endpoint(url, environment);
    this.servedName = url.contains("#") ? url.substring(url.indexOf('#') + 1) : "";
    this.asked = asked;
    this.listener = listener;
  }

  @Override
  public String name() {
    return endpoint.address() + (servedName.isEmpty() ? "" : "#" + servedName);
  }

  @Override
  public int dimension() {
    return space().dimension();
  }

  @Override
  public int narrowest() {
    return contact().calls().model().isMatryoshka()
        ? Math.min(QwenFamily.NARROWEST, dimension())
        : dimension();
  }

  @Override
  public boolean isInstructed() {
    return contact().calls().api() == ModelApi.VLLM;
  }

  @Override
  public boolean hasTokenCap() {
    return true;
  }

  @Override
  public VectorSpace space() {
    return contact().space();
  }

  @Override
  public Encoder load(EncoderSettings settings) {
    return new EndpointEncoder(contact().calls(), space(), asked, settings);
  }

  private synchronized Contact contact() {
    if (contact == null) {
      ServedModel served = ServedModel.find(endpoint, servedName);
      List<String> refusals = new ArrayList<>();
      for (ModelApi api : asked.api() == ModelApi.AUTO ? served.apis() : List.of(asked.api())) {
        try {
          contact = probe(new EmbeddingCalls(endpoint, served, api));
          return contact;
        } catch (EmbeddingCalls.Refused e) {
          refusals.add("to a test picture in the shape of " + api + ", " + e.getMessage());
        }
      }
      throw endpoint.unusable(
          String.join("; ", refusals),
          "Check that the model embeds images, or name the shape with --model-api");
    }
    return contact;
  }

  private Contact probe(EmbeddingCalls calls) {
    String instruction = calls.api() == ModelApi.VLLM ? asked.instruction() : "";
    float[] first =
        calls
            .images(List.of(Png.base64(TestCards.first())), QwenPrompt.defused(instruction))
            .get(0);
    float[] second =
        calls
            .images(List.of(Png.base64(TestCards.second())), QwenPrompt.defused(instruction))
            .get(0);
    if (first.length != second.length || Vectors.cosine(first, second) > TOO_ALIKE) {
      throw endpoint.unusable(
          first.length == second.length
              ? "two different pictures get the same vector, so it does not see them"
              : "its vectors differ in width",
          "Check that the model embeds images, and --model-api");
    }
    TextProbe.warning(calls, QwenPrompt.defused(asked.queryInstruction()), first, second)
        .ifPresent(listener::warning);
    return new Contact(
        calls,
        new VectorSpace(
            name(),
            Fingerprint.of(first),
            PREPROCESSING_VERSION + asked.tokensTag(),
            instruction,
            first.length));
  }
}
