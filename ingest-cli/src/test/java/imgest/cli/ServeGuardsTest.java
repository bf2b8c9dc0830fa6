package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the server refuses, and how. */
class ServeGuardsTest extends CliTestBase {
  private static final String TOKEN = "s3cret-0123456789abcdef";

  /** Java's client will not send a Host of our choosing, nor half a request. */
  private static Socket begin(Served server, String... lines) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.url.getPort());
    socket.getOutputStream().write((String.join("\r\n", lines) + "\r\n\r\n").getBytes(UTF_8));
    return socket;
  }

  private static String statusOf(Served server, String... lines) throws IOException {
    try (Socket socket = begin(server, lines)) {
      return new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9);
    }
  }

  @Test
  void aForeignHostOrOriginIsRefused() throws Exception {
    try (Served server = Served.watching(this, "--allow-host", "Pictures.example")) {
      for (String route : List.of("/", "/api/status")) {
        String get = "GET " + route + " HTTP/1.1";
        assertThat(statusOf(server, get, "Host: localhost:1")).isEqualTo("200");
        assertThat(
                statusOf(server, get, "Host: pictures.example", "Origin: https://pictures.example"))
            .isEqualTo("200");
        assertThat(statusOf(server, get, "Host: localhost.other.example")).isEqualTo("403");
      }
      for (String origin : List.of("http://other.example", "null", "http://127.0.0.1:1")) {
        server
            .send(
                server
                    .to("/api/runs")
                    .header("Origin", origin)
                    .POST(HttpRequest.BodyPublishers.noBody()))
            .refuses(403, "forbidden_origin");
      }
      assertThat(server.runs()).noneMatch(run -> run.get("origin").asText().equals("http"));
    }
  }

  @Test
  void anyAddressButLoopbackNeedsATokenWhichThenGuardsEveryRoute() throws Exception {
    imgest("serve", "--host", "0.0.0.0").exits(2).says("without a token", "IMGEST_TOKEN");
    Path file = Files.writeString(home.resolve("token"), "short");
    imgest("serve", "--token-file", file).exits(2).says("at least 16");
    Files.writeString(file, "\uFEFF" + TOKEN + " \r\n\r\n");
    try (Served server = Served.watching(this, "--token-file", file)) {
      for (String token : List.of("", TOKEN + "x", TOKEN)) {
        server.token = token;
        for (String route : Served.ROUTES.keySet()) {
          for (String method : Served.ROUTES.get(route).keySet()) {
            Served.Answer answer =
                server.send(
                    server
                        .to(route.replace("{id}", "x"))
                        .method(
                            method.toUpperCase(Locale.ROOT), HttpRequest.BodyPublishers.noBody()));
            assertThat(answer.status() == 401)
                .as("%s %s", method, route)
                .isEqualTo(!token.equals(TOKEN) && !route.endsWith("z"));
            assertThat(answer.text()).doesNotContain("no_such_route", "s3cret");
          }
        }
      }
    }
  }

  @Test
  void runsStartOnlyUnderTheRootsAndNeverDelete() throws Exception {
    Files.createDirectories(images.resolve(".private"));
    Files.createDirectories(home.resolve("images-other"));
    try (Served server = Served.watching(this, "--prune")) {
      server.awaitRows(EXAMPLES);
      for (String outside :
          List.of(
              home.toString(),
              images + "-other",
              images + "/../images-other",
              images + "/.private",
              "/absent")) {
        server.post("/api/runs", Map.of("path", outside)).refuses(403, "outside_roots");
      }
      server.post("/api/runs", Map.of("path", images + "/absent")).refuses(400, "no such folder");

      Files.delete(images.resolve("outdoors/tree.png"));
      JsonNode run =
          server.awaitRun(
              server
                  .post("/api/runs", Map.of("path", images + "/outdoors", "reembed", true))
                  .json()
                  .get("run_id")
                  .asText());
      assertThat(
              Stream.of("state", "origin", "embedded", "missing", "deleted")
                  .map(name -> run.get(name).asText()))
          .containsExactly("succeeded", "http", "3", "1", "0");
    }
  }

  @Test
  void badQuestionsGetTheirCause() throws Exception {
    try (Served server = Served.watching(this)) {
      server.get("/api/search").refuses(400, "exactly one of");
      server.get("/api/search", "text", "a", "path", "b").refuses(400, "exactly one of");
      server.get("/api/search", "text", "a", "top_k", 3).refuses(400, "It takes: text");
      server.get("/api/search", "text", "a", "k", 1001).refuses(400, "from 1 to 1000");
      server
          .get("/api/search", "text", "a", "since", "5/1/24")
          .refuses(400, "starts with the year");
      server.get("/api/search", "text", "a", "min_score", "NaN").refuses(400, "cosine");
      server.get("/api/search", "path", "/no/row.png").refuses(404, "no_such_row");
      server
          .post("/api/search", Map.of("text", "a".repeat(10_001)))
          .refuses(400, "10000 characters");
      server.post("/api/search", Map.of("vector", List.of(1, 2))).refuses(400, "Cannot search");
      server.post("/api/search", Map.of("vector", List.of("1"))).refuses(400, "array of numbers");
      server.post("/api/search", "{\"text\":".getBytes(UTF_8)).refuses(400, "not valid JSON");
      server.post("/api/embed", "words".getBytes(UTF_8)).refuses(422, "not an image");
      server.get("/api/runs/run-20200101T000000Z-abcdef").refuses(404, "no_such_run");
      server.get("/api/nothing").refuses(404, "openapi.yaml");
      assertThat(server.get("/openapi.yaml").text()).startsWith("openapi:");
      assertThat(server.get("/metrics").text())
          .contains("imgest_http_requests_seconds_count{route=\"/api/search\",status=\"404\"} 1");
    }
  }

  @Test
  void pastItsLimitsItRefusesWithoutWaitingForTheBody() throws Exception {
    String post = "POST /api/search HTTP/1.1";
    try (Served server = Served.watching(this)) {
      assertThat(statusOf(server, post, "Host: localhost", "Content-Length: " + ((32 << 20) + 1)))
          .isEqualTo("413");
      for (int[] flood : new int[][] {{8, 32 << 20}, {64, 10}}) {
        List<Socket> stalled = new ArrayList<>();
        while (stalled.size() < flood[0]) {
          stalled.add(begin(server, post, "Host: localhost", "Content-Length: " + flood[1]));
          stalled.get(stalled.size() - 1).getOutputStream().write('x');
        }
        eventually(() -> server.metric("imgest_http_in_progress") == flood[0]);
        Served.Answer refused = server.post("/api/search", Map.of("text", "a"));
        refused.refuses(429, "busy");
        assertThat(refused.response().headers().firstValue("Retry-After")).contains("1");
        assertThat(server.get("/healthz").status()).isEqualTo(200);
        for (Socket socket : stalled) {
          socket.close();
        }
        eventually(() -> server.metric("imgest_http_in_progress") == 0);
      }
      server.post("/api/search", Map.of("text", "a")).json();
    }
  }
}
