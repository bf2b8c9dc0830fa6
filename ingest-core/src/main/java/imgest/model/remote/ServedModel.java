package imgest.model.remote;

import imgest.api.ModelApi;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One model of a server, as its list describes it.
 *
 * @param origin the name and, from vLLM, the checkpoint behind it, in lower case
 * @param owner names the kind of server, for vLLM and Infinity
 */
public record ServedModel(String id, String origin, String owner) {
  /** Without a name, it takes the server's only model. */
  public static ServedModel find(Endpoint endpoint, String name) {
    Endpoint.Reply reply = endpoint.get("models");
    List<ServedModel> listed =
        reply
            .body()
            .path("data")
            .valueStream()
            .filter(entry -> entry.path("id").isTextual())
            .map(
                entry ->
                    of(
                        entry.path("id").asText(),
                        entry.path("root").asText(""),
                        entry.path("owned_by").asText("")))
            .toList();
    String example = endpoint.address() + "#NAME";
    if (listed.isEmpty() && name.isEmpty()) {
      throw endpoint.unusable(
          "asked for its models, "
              + (reply.status() == 200 ? "it listed none" : endpoint.explain(reply)),
          "Check that the address is the API's base, which for vLLM ends in /v1, or name the model"
              + " as in "
              + example);
    }
    List<ServedModel> matching =
        listed.stream().filter(model -> name.isEmpty() || model.id().equals(name)).toList();
    if (matching.size() == 1) {
      return matching.get(0);
    }
    // Other servers' lists may be partial, or spell a name otherwise than requests do.
    if (!name.isEmpty() && listed.stream().allMatch(model -> model.apis().size() > 1)) {
      return of(name, "", "");
    }
    throw endpoint.unusable(
        "it serves "
            + listed.stream().map(ServedModel::id).limit(20).collect(Collectors.joining(", ")),
        "Name one of them, as in " + example);
  }

  private static ServedModel of(String id, String root, String owner) {
    return new ServedModel(id, (id + " " + root).toLowerCase(Locale.ROOT), owner);
  }

  /** Infinity's shape is never a guess: a server for text would take its pictures for sentences. */
  public List<ModelApi> apis() {
    ModelApi messages = origin.contains("clip") || isSiglip() ? ModelApi.VLLM_CLIP : ModelApi.VLLM;
    return switch (owner) {
      case "vllm" -> List.of(messages);
      case "infinity" -> List.of(ModelApi.INFINITY);
      default -> List.of(messages, ModelApi.JINA);
    };
  }

  boolean isSiglip() {
    return origin.contains("siglip");
  }

  public boolean isMatryoshka() {
    return Stream.of("qwen3-vl-embedding", "jina-clip-v2", "jina-embeddings-v4")
        .anyMatch(origin::contains);
  }
}
