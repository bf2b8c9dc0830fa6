package imgest.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Calls the routes, and compares their answers and the metrics with those of release 0.1.0. */
class ReleaseRoutesTest extends CliTestBase {
  private static final Pattern SERIES = Pattern.compile("(?m)^(imgest_\\w+)\\{(.*)} ");

  private final JsonFields fields = new JsonFields();
  private Served server;

  @Test
  void everyRouteFieldAndMetricIsKept() throws Exception {
    images = home.resolve("outdoors");
    copy(Release.FOLDER.resolve("images/outdoors"), images);
    Files.copy(images.resolve("tree.png"), images.resolve("copy.png"));
    // A worker leaves fresh files to a later run.
    Release.restoreTimes(images);
    try (Served started = Served.watching(this)) {
      server = started;
      eventually(() -> server.runs().stream().anyMatch(run -> run.hasNonNull("ended_at")));
      runs();
      searches();
      rows();
      for (String route : List.of("/", "/openapi.yaml", "/healthz", "/readyz", "/no-such-route")) {
        get(route, Map.of());
      }
      metrics();
    }
    fields.assertKeeps("routes");
  }

  private void runs() throws Exception {
    // Before a run is asked for, so that none is in progress.
    eventually(() -> !server.get("/api/status").json().hasNonNull("run_id"));
    get("/api/status", Map.of());
    String first = server.runs().get(0).get("run_id").asText();
    note("", server.get("/api/runs/" + first));
    Map<String, Object> request =
        Map.of("path", images.toString(), "retry_failed", true, "reembed", true);
    String id = post("/api/runs", request).json().get("run_id").asText();
    server.awaitRun(id);
    note("", server.get("/api/runs/" + id));
    get("/api/runs", Map.of("limit", 10));
  }

  private void searches() throws Exception {
    Path sunset = images.resolve("sunset.jpg");
    byte[] upload = Files.readAllBytes(sunset);
    float[] vector = vector(post("/api/embed", Map.of("text", "a sunset")).json());
    note("an upload", server.post("/api/embed", upload));
    note("an upload", server.post("/api/search", upload));
    note("a damaged upload", server.post("/api/search", new byte[] {1, 2, 3}));
    post("/api/search", Map.of("vector", vector));
    get("/api/search", Map.of());
    for (Map.Entry<String, String> query :
        Map.of("text", "a sunset", "path", sunset.toString()).entrySet()) {
      Map<String, Object> request =
          new HashMap<>(Map.of("k", 3, "since", "2023", "until", "2023", "min_score", -1));
      request.put("folder", images.toString());
      request.put(query.getKey(), query.getValue());
      get("/api/search", request);
      post("/api/search", request);
    }
  }

  private void rows() throws Exception {
    Path sunset = images.resolve("sunset.jpg");
    get("/api/rows", Map.of("after", images.resolve("rainbow.jpg"), "limit", 2, "values", 2));
    get("/api/row", Map.of("path", sunset));
    get("/api/thumbnail", Map.of("path", sunset, "size", 32));
    eventually(() -> server.get("/api/duplicates", "min_score", 0.99).status() != 202);
    get("/api/duplicates", Map.of("min_score", 0.99, "refresh", false, "offset", 0, "limit", 5));
  }

  private void metrics() throws Exception {
    String text = get("/metrics", Map.of()).text();
    text.lines()
        .filter(line -> line.startsWith("# TYPE imgest_"))
        .forEach(line -> fields.add("metric " + line.substring("# TYPE ".length())));
    SERIES
        .matcher(text)
        .results()
        .forEach(
            series -> {
              // The values of these labels depend on which requests have ended by now.
              String labels = series.group(2).replaceAll("(route|status|le)=\"[^\"]*\"", "$1");
              for (String label : labels.split(",", -1)) {
                fields.add("metric " + series.group(1) + " has " + label);
              }
            });
  }

  private Served.Answer get(String route, Map<String, Object> query) throws Exception {
    Object[] pairs =
        query.entrySet().stream()
            .flatMap(field -> List.of(field.getKey(), field.getValue()).stream())
            .toArray();
    return note(names(query), server.get(route, pairs));
  }

  private Served.Answer post(String route, Map<String, Object> body) throws Exception {
    return note(names(body), server.post(route, body));
  }

  private static String names(Map<String, Object> fields) {
    return String.join(", ", new TreeSet<>(fields.keySet()));
  }

  private Served.Answer note(String sent, Served.Answer answer) throws IOException {
    HttpRequest request = answer.response().request();
    String route =
        request.method() + " " + request.uri().getPath().replaceFirst("runs/.+", "runs/{id}");
    String type = answer.response().headers().firstValue("Content-Type").orElse("").split(";")[0];
    fields.add("%s (%s) answers %s %s".formatted(route, sent, answer.status(), type).strip());
    if (type.equals("application/json")) {
      JsonNode body = new ObjectMapper().readTree(answer.text());
      fields.add(route + " " + answer.status() + ": $", body);
      if (body.has("code")) {
        fields.add("%s (%s) refuses with %s".formatted(route, sent, body.get("code")));
      }
    }
    return answer;
  }
}
