package imgest.cli;

import static imgest.cli.CliTestBase.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SpecVersion;
import imgest.cli.console.Console;
import imgest.cli.console.StopSignal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** {@code imgest serve} on a thread of this process. Every answer must fit the OpenAPI file. */
final class Served implements AutoCloseable {
  static final Map<String, Map<String, Map<String, Map<String, Object>>>> ROUTES = routes();

  private static final String SPECIFICATION = "imgest/page/openapi.yaml";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final JsonSchemaFactory SCHEMAS =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012);

  final URI url;
  String token = "";

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final StopSignal stop = new StopSignal();
  private final FutureTask<Integer> command;

  record Answer(HttpResponse<byte[]> response) {
    int status() {
      return response.statusCode();
    }

    String text() {
      return new String(response.body(), UTF_8);
    }

    JsonNode json() throws IOException {
      assertThat(status()).as(text()).isBetween(200, 202);
      return JSON.readTree(text());
    }

    void refuses(int status, String... words) {
      assertThat(status()).as(text()).isEqualTo(status);
      assertThat(text()).contains(words).doesNotContain("Exception");
    }
  }

  Served(CliTestBase test, Object... options) throws Exception {
    String[] words =
        Stream.concat(Stream.of("serve", "--port", 0, "--json"), Stream.of(options))
            .map(Object::toString)
            .toArray(String[]::new);
    Console console = new Console(InputStream.nullInputStream(), out, err, false);
    Map<String, String> environment = Map.copyOf(test.environment);
    command = new FutureTask<>(() -> Cli.execute(words, environment, console, stop));
    new Thread(command).start();
    eventually(() -> command.isDone() || out.size() > 0);
    assertThat(out.size()).as(log()).isPositive();
    url = URI.create(JSON.readTree(out.toByteArray()).get("url").asText());
  }

  /** A worker with the tiny model, which scans only once unless the options say otherwise. */
  static Served watching(CliTestBase test, Object... options) throws Exception {
    Stream<Object> usual =
        Stream.of("--watch", test.images, "--model", CliTestBase.TEXT_MODEL, "--settle", 0.2);
    return new Served(test, Stream.concat(usual, Stream.of(options)).toArray()).ready();
  }

  Served ready() throws Exception {
    eventually(() -> get("/readyz").status() == 200);
    return this;
  }

  String log() {
    return err.toString(UTF_8);
  }

  /** Takes the query as names and values in turn. */
  Answer get(String route, Object... query) throws Exception {
    StringJoiner text = new StringJoiner("&", "?", "").setEmptyValue("");
    for (int i = 0; i < query.length; i += 2) {
      text.add(query[i] + "=" + URLEncoder.encode(query[i + 1].toString(), UTF_8));
    }
    return send(to(route + text));
  }

  /** Posts bytes as they are, and anything else as JSON. */
  Answer post(String route, Object body) throws Exception {
    return send(
        to(route)
            .POST(
                BodyPublishers.ofByteArray(
                    body instanceof byte[] bytes ? bytes : JSON.writeValueAsBytes(body))));
  }

  HttpRequest.Builder to(String route) {
    HttpRequest.Builder request = HttpRequest.newBuilder(url.resolve(route));
    return token.isEmpty() ? request : request.header("Authorization", "Bearer " + token);
  }

  Answer send(HttpRequest.Builder request) throws Exception {
    Answer answer =
        new Answer(client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray()));
    requireAsSpecified(answer);
    return answer;
  }

  List<String> paths() throws Exception {
    return get("/api/rows", "limit", 500).json().findValuesAsText("path");
  }

  void awaitRows(int count) throws Exception {
    eventually(() -> get("/api/status").json().path("rows").asInt() == count);
  }

  List<JsonNode> runs() throws Exception {
    return get("/api/runs", "limit", 500).json().get("runs").valueStream().toList();
  }

  JsonNode awaitRun(String id) throws Exception {
    eventually(() -> get("/api/runs/" + id).json().hasNonNull("ended_at"));
    return get("/api/runs/" + id).json();
  }

  double metric(String series) throws Exception {
    return get("/metrics")
        .text()
        .lines()
        .filter(line -> line.startsWith(series + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
        .findFirst()
        .orElseThrow();
  }

  /** Returns once a run has both started and ended since the call. */
  void awaitAnotherRun() throws Exception {
    Callable<Double> ended =
        () ->
            metric("imgest_runs_total{state=\"succeeded\"}")
                + metric("imgest_runs_total{state=\"failed\"}");
    double before = ended.call();
    eventually(() -> ended.call() >= before + 2);
  }

  @SuppressWarnings("unchecked")
  private static Map<String, Map<String, Map<String, Map<String, Object>>>> routes() {
    Map<String, Object> file =
        new org.yaml.snakeyaml.Yaml().load(Served.class.getResourceAsStream("/" + SPECIFICATION));
    return (Map<String, Map<String, Map<String, Map<String, Object>>>>) file.get("paths");
  }

  private static void requireAsSpecified(Answer answer) throws IOException {
    HttpRequest request = answer.response().request();
    if (!answer.response().headers().firstValue("Content-Type").orElse("").contains("json")) {
      return;
    }
    String place = "#/components/responses/Error";
    if (answer.status() < 400) {
      String route = request.uri().getPath().replaceFirst("runs/.+", "runs/{id}");
      String method = request.method().toLowerCase(Locale.ROOT);
      Map<?, ?> response =
          (Map<?, ?>) ROUTES.get(route).get(method).get("responses").get("" + answer.status());
      place =
          response.containsKey("$ref")
              ? response.get("$ref").toString()
              : "#/paths/%s/%s/responses/%s"
                  .formatted(route.replace("/", "~1"), method, answer.status());
    }
    SchemaLocation schema =
        SchemaLocation.of(
            "classpath:" + SPECIFICATION + place + "/content/application~1json/schema");
    assertThat(SCHEMAS.getSchema(schema).validate(JSON.readTree(answer.text())))
        .as(answer.text())
        .isEmpty();
  }

  @Override
  public void close() throws Exception {
    stop.raiseAndWait(Duration.ZERO);
    assertThat(command.get()).as(log()).isZero();
    assertThat(log()).doesNotContain("fault of its own", "s3cr");
  }
}
