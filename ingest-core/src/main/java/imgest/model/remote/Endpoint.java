package imgest.model.remote;

import static imgest.io.Jackson.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.failsafe.ExecutionContext;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.io.EnvironmentProxies;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import okhttp3.ConnectionPool;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** An embedding server's address and key, and the HTTP that reaches it. Thread-safe. */
public final class Endpoint {
  public static final String KEY_VARIABLE = "IMGEST_MODEL_KEY";

  /** Python writes NaN bare, which fails one picture and must not stop the run. */
  private static final ObjectReader REPLY_READER =
      JSON.reader().with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS);

  private static final MediaType JSON_TYPE = MediaType.get("application/json");
  private static final int ATTEMPTS = 6;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
  private static final long MAX_REPLY_BYTES = 64 << 20;

  private final HttpUrl base;
  private final String key;
  private final OkHttpClient client;
  private final RetryPolicy<Reply> retries =
      RetryPolicy.<Reply>builder()
          .handle(IOException.class)
          .handleResultIf(Reply::isPassing)
          .withMaxAttempts(ATTEMPTS)
          .withDelayFn(Endpoint::pause)
          .build();

  /** The body is a missing node if it is not JSON. */
  record Reply(int status, JsonNode body, Duration retryAfter) {
    boolean isPassing() {
      return (status == 408 || status == 429 || (status >= 500 && status != 501))
          && retryAfter.compareTo(LONGEST_PAUSE) <= 0;
    }
  }

  /** The address may end in {@code /embeddings}, as servers' own examples do. */
  public Endpoint(String address, Map<String, String> environment) {
    HttpUrl url = HttpUrl.parse(address);
    if (url == null
        || !url.username().isEmpty()
        || !url.password().isEmpty()
        || url.query() != null) {
      // The text is left out, since it may hold a secret.
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          Message.of(
              "Cannot use that %s URL. Write it as http://host:8000/v1, with no user or query, and"
                  + " put any key in %s.",
              Setting.MODEL, KEY_VARIABLE));
    }
    this.base =
        url.newBuilder()
            .fragment(null)
            .encodedPath(url.encodedPath().replaceFirst("(/embeddings)?/*$", "") + "/")
            .build();
    this.key = environment.getOrDefault(KEY_VARIABLE, "").strip();
    if (!key.matches("\\p{Graph}*")) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use "
              + KEY_VARIABLE
              + ": it has spaces or characters outside ASCII. Copy the key again.");
    }
    // A redirect would send the pictures to a host that nobody named.
    this.client =
        EnvironmentProxies.clientFor(base, environment)
            .followRedirects(false)
            .connectionPool(new ConnectionPool(256, 4, TimeUnit.SECONDS))
            .connectTimeout(Duration.ofSeconds(8))
            .writeTimeout(Duration.ofMinutes(1))
            .readTimeout(LONGEST_PAUSE)
            .build();
  }

  public String address() {
    return base.toString().replaceFirst("/$", "");
  }

  Reply get(String path) {
    return send(request(path));
  }

  Reply post(String path, JsonNode body) {
    return send(request(path).post(RequestBody.create(body.toString().getBytes(UTF_8), JSON_TYPE)));
  }

  private Request.Builder request(String path) {
    Request.Builder request =
        new Request.Builder().url(base.newBuilder().addPathSegment(path).build());
    return key.isEmpty() ? request : request.header("Authorization", "Bearer " + key);
  }

  private Reply send(Request.Builder request) {
    try {
      Reply reply = Failsafe.with(retries).get(() -> exchange(request.build()));
      if (reply.status() == 401 || reply.status() == 403) {
        throw unusable(
            explain(reply),
            (key.isEmpty() ? "Put its key in " : "Check the key in ") + KEY_VARIABLE);
      }
      return reply;
    } catch (FailsafeException e) {
      throw unusable(
          ImgestException.reason(requireNonNullElse(e.getCause(), e)),
          "Check the address, and that the server is up");
    }
  }

  private Reply exchange(Request request) throws IOException {
    try (Response response = client.newCall(request).execute()) {
      JsonNode body;
      try {
        body = REPLY_READER.readTree(response.peekBody(MAX_REPLY_BYTES).bytes());
      } catch (JsonProcessingException e) {
        body = JSON.missingNode();
      }
      return new Reply(response.code(), body, retryAfter(response));
    }
  }

  /** The header is a number of seconds, or a date. */
  private static Duration retryAfter(Response response) {
    String value = requireNonNullElse(response.header("Retry-After"), "");
    if (value.matches("\\d{1,9}(\\.\\d+)?")) {
      return Duration.ofMillis((long) (1000 * Double.parseDouble(value)));
    }
    Instant until = response.headers().getInstant("Retry-After");
    return until == null ? Duration.ZERO : Duration.between(Instant.now(), until);
  }

  private static Duration pause(ExecutionContext<Reply> context) {
    // The random part keeps a crowd of requests from coming back together.
    long millis =
        (long)
            ((FIRST_PAUSE.toMillis() << Math.max(0, context.getAttemptCount() - 1))
                * (1 + ThreadLocalRandom.current().nextDouble(0.5)));
    Reply last = context.getLastResult();
    return Duration.ofMillis(Math.max(millis, last == null ? 0 : last.retryAfter().toMillis()));
  }

  /** Servers repeat the request in their errors, so the key and the pictures are taken out. */
  String explain(Reply reply) {
    JsonNode body = reply.body();
    String words =
        Stream.of(
                body.path("message"),
                body.path("error").path("message"),
                body.path("error"),
                body.path("detail"),
                body.path("detail").path(0).path("msg"))
            .filter(JsonNode::isTextual)
            .map(JsonNode::asText)
            .findFirst()
            .orElse("");
    String safe =
        (key.isEmpty() ? words : words.replace(key, "***"))
            .replaceAll("[A-Za-z0-9+/=]{100,}", "...")
            .replaceAll("\\s+", " ");
    return "it answered HTTP "
        + reply.status()
        + (safe.isBlank() ? "" : " (%.300s)".formatted(safe))
        + (reply.retryAfter().compareTo(LONGEST_PAUSE) > 0
            ? ", and asks for a wait of %s s".formatted(reply.retryAfter().toSeconds())
            : "");
  }

  public ImgestException unusable(String cause, String remedy) {
    return new ImgestException(
        ErrorCode.MODEL_UNAVAILABLE,
        "Cannot use the model at %s: %s. %s.".formatted(address(), cause, remedy));
  }
}
