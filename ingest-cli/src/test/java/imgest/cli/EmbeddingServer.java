package imgest.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import imgest.api.ModelApi;
import imgest.media.Pixels;
import imgest.model.remote.TestCards;
import imgest.row.Vectors;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.imageio.ImageIO;

/**
 * A server on loopback that takes one documented shape of request, and refuses the others. A
 * picture's vector is the colour at some of its points. A text's is that of the test card that it
 * describes, or else marks its length.
 *
 * <p>As on the real servers, a text that is tokenized otherwise than in the model's training gets
 * HTTP 200 and a vector that is partly wrong.
 */
final class EmbeddingServer implements AutoCloseable {
  static final int WIDTH = 75;

  private static final int SIGLIP_TOKENS = 64;
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String PNG_URI = "data:image/png;base64,";

  final List<BufferedImage> pictures = new CopyOnWriteArrayList<>();
  final List<JsonNode> requests = new CopyOnWriteArrayList<>();
  final Queue<Integer> statuses = new ConcurrentLinkedQueue<>();
  final List<Long> arrivals = new CopyOnWriteArrayList<>();
  volatile List<String> models;
  volatile String owner;
  volatile String key = "";
  volatile String retryAfter;

  /** Older releases of vLLM ignore this field, as they do any that they do not know. */
  volatile boolean knowsPadding = true;

  volatile UnaryOperator<String> onText = text -> text;
  volatile Consumer<BufferedImage> onPicture = picture -> {};
  volatile Consumer<ArrayNode> onReply = data -> {};

  private final ModelApi api;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  EmbeddingServer(ModelApi api) throws IOException {
    this.api = api;
    this.models =
        List.of(
            switch (api) {
              case VLLM -> "Qwen/Qwen3-VL-Embedding-8B";
              case JINA -> "jina-clip-v2";
              case INFINITY -> "openai/clip-vit-base-patch32";
              default -> "google/siglip";
            });
    this.owner = api == ModelApi.JINA ? null : api == ModelApi.INFINITY ? "infinity" : "vllm";
    this.server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  void slowDown(Duration eachReply) {
    onReply = data -> java.util.concurrent.locks.LockSupport.parkNanos(eachReply.toNanos());
  }

  private void handle(HttpExchange exchange) throws IOException {
    String route = exchange.getRequestMethod() + " " + exchange.getRequestURI();
    byte[] body = exchange.getRequestBody().readAllBytes();
    String given = exchange.getRequestHeaders().getFirst("Authorization");
    if (!key.isEmpty() && !("Bearer " + key).equals(given)) {
      refuse(exchange, 401, "Invalid key " + given);
    } else if (route.equals("GET /v1/models") && owner != null) {
      send(
          exchange,
          200,
          Map.of("data", models.stream().map(id -> Map.of("id", id, "owned_by", owner)).toList()));
    } else if (route.equals("POST /v1/embeddings")
        && "application/json".equals(exchange.getRequestHeaders().getFirst("Content-Type"))) {
      embed(exchange, JSON.readTree(body));
    } else {
      refuse(exchange, 404, "Not Found");
    }
  }

  private void embed(HttpExchange exchange, JsonNode request) throws IOException {
    arrivals.add(System.nanoTime());
    Integer status = statuses.poll();
    if (status != null) {
      if (retryAfter != null) {
        exchange.getResponseHeaders().add("Retry-After", retryAfter);
      }
      refuse(exchange, status, "Busy");
    } else if (!models.contains(request.path("model").asText())) {
      refuse(exchange, 404, "The model does not exist.");
    } else {
      try {
        ArrayNode data = JSON.createArrayNode();
        for (float[] vector : vectors(request)) {
          // Last first: only the index says which is which.
          int index = data.size();
          data.insertObject(0).put("index", index).set("embedding", JSON.valueToTree(vector));
        }
        requests.add(request);
        onReply.accept(data);
        send(
            exchange, 200, Map.of("data", data, "usage", Map.of("prompt_tokens", tokens(request))));
      } catch (IllegalArgumentException e) {
        refuse(
            exchange,
            api == ModelApi.VLLM || api == ModelApi.VLLM_CLIP ? 400 : 422,
            e.getMessage());
      }
    }
  }

  private List<float[]> vectors(JsonNode request) {
    require(!request.has("dimensions"), "the model is not marked Matryoshka");
    if (api == ModelApi.VLLM || api == ModelApi.VLLM_CLIP) {
      return List.of(fromMessages(request));
    }
    JsonNode input = request.path("input");
    require(input.isArray() && !input.isEmpty(), "input is required");
    if (api == ModelApi.JINA) {
      return input
          .valueStream()
          .map(
              item ->
                  item.has("image")
                      ? see(item.get("image").asText())
                      : read(item.path("text"), true))
          .toList();
    }
    boolean images = request.path("modality").asText("text").equals("image");
    require(!images || input.size() <= 32, "at most 32 images");
    // Infinity adds the special tokens, but pads only to the longest text of a batch.
    return input
        .valueStream()
        .map(item -> images ? seeUri(item.asText()) : read(item, !isSiglip(request)))
        .toList();
  }

  private float[] fromMessages(JsonNode request) {
    JsonNode messages = request.path("messages");
    boolean chat = api == ModelApi.VLLM;
    require(
        messages
            .findValuesAsText("role")
            .equals(chat ? List.of("system", "user", "assistant") : List.of("user")),
        "wrong turns");
    require(request.path("continue_final_message").asBoolean() == chat, "wrong flags");
    require(
        !knowsPadding
            || request.path("padding").asText("do_not_pad").matches("max_length|do_not_pad"),
        "Input should be 'max_length' or 'do_not_pad'");
    JsonNode parts = messages.get(chat ? 1 : 0).get("content");
    require(
        parts.findValues("image_url").size() <= 1 && (chat || parts.size() == 1),
        "several parts would be fused");
    // For messages, vLLM adds no special tokens unless it is asked to.
    boolean special = request.path("add_special_tokens").asBoolean();
    if (parts.get(0).path("type").asText().equals("image_url")) {
      require(special == chat && !request.has("padding"), "wrong flags");
      return seeUri(parts.get(0).at("/image_url/url").asText());
    }
    return read(parts.get(0).path("text"), special && isPadded(request) == isSiglip(request));
  }

  private static boolean isSiglip(JsonNode request) {
    return request.path("model").asText().contains("siglip");
  }

  private boolean isPadded(JsonNode request) {
    return api != ModelApi.INFINITY
        && knowsPadding
        && request.path("padding").asText().equals("max_length");
  }

  /** Counts a token for each word, and the padding too. */
  private int tokens(JsonNode request) {
    return isPadded(request)
        ? SIGLIP_TOKENS
        : String.join(" ", request.findValuesAsText("text")).split(" ", -1).length;
  }

  private float[] seeUri(String uri) {
    require(uri.startsWith(PNG_URI), "not a data URI");
    return see(uri.substring(PNG_URI.length()));
  }

  private float[] see(String base64) {
    try {
      BufferedImage picture =
          ImageIO.read(new ByteArrayInputStream(Base64.getDecoder().decode(base64)));
      onPicture.accept(picture);
      pictures.add(picture);
      return vectorOf(picture);
    } catch (IOException e) {
      throw new IllegalArgumentException("not an image", e);
    }
  }

  static float[] vectorOf(BufferedImage picture) {
    float[] vector = new float[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
      int rgb =
          picture.getRGB(
              picture.getWidth() * (1 + 2 * (i / 3 % 5)) / 10,
              picture.getHeight() * (1 + 2 * (i / 15)) / 10);
      vector[i] = ((rgb >> (8 * (i % 3))) & 0xff) - 127.5f;
    }
    return vector;
  }

  private float[] read(JsonNode given, boolean asInTraining) {
    require(given.isTextual(), "not a text");
    String text = onText.apply(given.asText());
    float[] vector = new float[WIDTH];
    if (text.contains("red") || text.contains("chess")) {
      Pixels card = text.contains("red") ? TestCards.first() : TestCards.second();
      BufferedImage picture =
          new BufferedImage(card.width(), card.height(), BufferedImage.TYPE_3BYTE_BGR);
      picture.getRaster().setDataElements(0, 0, card.width(), card.height(), card.rgb());
      vector = Vectors.normalised(vectorOf(picture));
    } else {
      vector[text.length()] = 1;
    }
    vector[WIDTH - 1] += asInTraining ? 0 : 1;
    return vector;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  private void refuse(HttpExchange exchange, int status, String message) throws IOException {
    send(
        exchange,
        status,
        api == ModelApi.VLLM
            ? Map.of("error", Map.of("message", message))
            : Map.of("detail", message));
  }

  private static void send(HttpExchange exchange, int status, Object reply) throws IOException {
    byte[] bytes = JSON.writeValueAsBytes(reply);
    exchange.sendResponseHeaders(status, bytes.length);
    try (exchange) {
      exchange.getResponseBody().write(bytes);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
