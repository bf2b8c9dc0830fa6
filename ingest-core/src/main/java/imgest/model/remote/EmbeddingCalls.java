package imgest.model.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.api.ModelApi;
import imgest.row.Vectors;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Writes embedding requests in one server's shape, and checks the replies. */
public record EmbeddingCalls(Endpoint endpoint, ServedModel model, ModelApi api) {
  /** Infinity's limit. */
  private static final int MOST_IMAGES = 32;

  private static final String PNG_URI = "data:image/png;base64,";

  /** The server answered, but not with vectors. The inputs may be the cause, or the server. */
  public static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Refused(String answer) {
      super(answer);
    }
  }

  /** A text's unit vector, and how many tokens the server says that it read, or else 0. */
  @SuppressWarnings("ArrayRecordComponent")
  public record EmbeddedText(float[] vector, int tokens) {}

  /** vLLM would fuse the pictures of one request into one vector. */
  public int mostImages() {
    return usesMessages() ? 1 : MOST_IMAGES;
  }

  private boolean usesMessages() {
    return api == ModelApi.VLLM || api == ModelApi.VLLM_CLIP;
  }

  /** Takes PNG files in Base64, and returns unit vectors. */
  public List<float[]> images(List<String> pictures, String instruction) {
    ObjectNode request = request();
    if (usesMessages()) {
      ObjectNode part = request.objectNode().put("type", "image_url");
      part.putObject("image_url").put("url", PNG_URI + pictures.get(0));
      addMessages(request, instruction, part);
    } else if (api == ModelApi.INFINITY) {
      pictures.forEach(
          picture ->
              request.put("modality", "image").withArrayProperty("input").add(PNG_URI + picture));
    } else {
      pictures.forEach(
          picture -> request.withArrayProperty("input").addObject().put("image", picture));
    }
    return vectors(send(request), pictures.size());
  }

  /** For vLLM a text goes in messages too: as plain input it would miss the chat template. */
  public EmbeddedText text(String words, String instruction) {
    // SigLIP was trained on lower case, and the tokenizer of SigLIP 2 does not see to that.
    String text = model.isSiglip() ? words.toLowerCase(Locale.ROOT) : words;
    ObjectNode request = request();
    if (usesMessages()) {
      addMessages(request, instruction, textPart(request, text));
      // For messages vLLM leaves out the start and end tokens, and CLIP pools at the end token.
      request.put("add_special_tokens", true);
      if (model.isSiglip()) {
        // SigLIP pools at the last of a fixed number of positions. Padding would spoil CLIP.
        request.put("padding", "max_length");
      }
    } else if (api == ModelApi.INFINITY) {
      request.put("modality", "text").putArray("input").add(text);
    } else {
      request.putArray("input").addObject().put("text", text);
    }
    JsonNode reply = send(request);
    return new EmbeddedText(vectors(reply, 1).get(0), reply.at("/usage/prompt_tokens").asInt());
  }

  private ObjectNode request() {
    ObjectNode request = JsonNodeFactory.instance.objectNode().put("model", model.id());
    return api == ModelApi.JINA ? request : request.put("encoding_format", "float");
  }

  private void addMessages(ObjectNode request, String instruction, ObjectNode content) {
    if (api == ModelApi.VLLM_CLIP) {
      turn(request, "user").add(content);
      return;
    }
    request.put("continue_final_message", true).put("add_special_tokens", true);
    turn(request, "system").add(textPart(request, instruction));
    ArrayNode user = turn(request, "user").add(content);
    if (!content.has("text")) {
      user.add(textPart(request, ""));
    }
    turn(request, "assistant").add(textPart(request, ""));
  }

  private static ArrayNode turn(ObjectNode request, String role) {
    return request.withArrayProperty("messages").addObject().put("role", role).putArray("content");
  }

  private static ObjectNode textPart(ObjectNode request, String text) {
    return request.objectNode().put("type", "text").put("text", text);
  }

  private JsonNode send(ObjectNode request) {
    Endpoint.Reply reply = endpoint.post("embeddings", request);
    if (Set.of(400, 413, 415, 422, 500).contains(reply.status())) {
      throw new Refused(endpoint.explain(reply));
    }
    if (reply.status() != 200) {
      throw endpoint.unusable(
          endpoint.explain(reply),
          reply.status() < 429
              ? "Check the address and the model's name"
              : "Try again later, or lower --requests");
    }
    return reply.body();
  }

  private List<float[]> vectors(JsonNode reply, int count) {
    JsonNode data = reply.path("data");
    float[][] vectors = new float[count][];
    for (JsonNode entry : data) {
      int index = entry.path("index").asInt(count == 1 ? 0 : -1);
      if (index >= 0 && index < count && entry.path("embedding").isArray()) {
        vectors[index] = vector(entry.path("embedding"));
      }
    }
    if (data.size() != count || Stream.of(vectors).anyMatch(Objects::isNull)) {
      throw endpoint.unusable(
          "its reply does not hold one numbered list of numbers for each of the %s inputs"
              .formatted(count),
          "Check --model-api, and that it is an embedding server");
    }
    return List.of(vectors);
  }

  private static float[] vector(JsonNode values) {
    float[] vector = new float[values.size()];
    for (int i = 0; i < vector.length; i++) {
      vector[i] = values.path(i).isNumber() ? values.path(i).floatValue() : Float.NaN;
    }
    Vectors.defect(vector, vector.length)
        .ifPresent(
            defect -> {
              throw new Refused(defect);
            });
    return Vectors.normalised(vector);
  }
}
