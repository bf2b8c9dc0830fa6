package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.api.ModelApi;
import java.io.ByteArrayInputStream;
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
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the server refuses, and how. */
class ServeGuardsTest extends CliTestBase {
  private static final String TOKEN = "s3cret-0123456789abcdef";
  private static final String POST = "POST /api/search HTTP/1.1";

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
      server
          .send(
              server
                  .to("/api/search")
                  .header("Content-Type", "multipart/form-data; boundary=b")
                  .POST(HttpRequest.BodyPublishers.ofString("--b\r\ncut")))
          .refuses(400, "Cannot read the form");
      server
          .send(
              server
                  .to("/api/search")
                  .POST(
                      HttpRequest.BodyPublishers.ofInputStream(
                          () -> new ByteArrayInputStream(new byte[(32 << 20) + 1]))))
          .refuses(413, "too_large");
      server.get("/api/runs/run-20200101T000000Z-abcdef").refuses(404, "no_such_run");
      server.get("/api/nothing").refuses(404, "openapi.yaml");
      assertThat(server.get("/openapi.yaml").text()).startsWith("openapi:");
      assertThat(server.get("/metrics").text())
          .contains("imgest_http_requests_seconds_count{route=\"/api/search\",status=\"404\"} 1");
    }
  }

  @Test
  void theTokensLetterCaseCountsOnAReusedConnection() throws Exception {
    environment.put("IMGEST_TOKEN", TOKEN);
    String capitals = TOKEN.toUpperCase(Locale.ROOT);
    try (Served server = Served.watching(this)) {
      for (List<String> tokens : List.of(List.of(TOKEN, capitals), List.of(capitals, TOKEN))) {
        String get = "GET /api/runs HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ";
        try (Socket socket =
            begin(server, get + tokens.get(0), "", get + tokens.get(1), "Connection: close")) {
          String answers = new String(socket.getInputStream().readAllBytes(), UTF_8);
          assertThat(Pattern.compile("HTTP/1.1 (\\d+)").matcher(answers).results())
              .extracting(found -> found.group(1))
              .isEqualTo(
                  tokens.stream().map(token -> token.equals(TOKEN) ? "200" : "401").toList());
        }
      }
    }
  }

  /**
   * Starts uploads of this size, sends only so much of each, and waits until the server has read
   * it. An upload with bytes still on their way could itself be the request that meets the limit.
   */
  private static List<Socket> stall(Served server, int count, int size, int sent) throws Exception {
    eventually(() -> server.metric("imgest_http_in_progress") == 0);
    List<Socket> stalled = new ArrayList<>();
    while (stalled.size() < count) {
      Socket socket = begin(server, POST, "Host: localhost", "Content-Length: " + size);
      stalled.add(socket);
      socket.getOutputStream().write(new byte[sent]);
    }
    eventually(() -> server.metric("imgest_http_in_progress") == count);
    eventually(() -> server.metric("imgest_http_body_bytes") == count * sent);
    return stalled;
  }

  private static void closeAll(List<Socket> sockets) throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Test
  void slowUploadsDoNotKeepOtherSearchesOut() throws Exception {
    byte[] picture = Files.readAllBytes(images.resolve("house.png"));
    try (Served server = Served.watching(this)) {
      server.awaitRows(EXAMPLES);
      List<Socket> stalled = stall(server, 8, 32 << 20, 1);
      server.post("/api/search", picture).json();
      assertThat(server.metric("imgest_http_in_progress")).isEqualTo(8);
      closeAll(stalled);

      // The first crowd fills the memory for bodies, and the second the places for requests.
      for (int[] crowd : new int[][] {{8, 32 << 20}, {64, 10}}) {
        List<Socket> slow = stall(server, crowd[0], crowd[1], crowd[1] - 1);
        eventually(
            () ->
                server.post("/api/search", picture).status() == 200
                    && server.metric("imgest_http_in_progress") < crowd[0]);
        eventually(() -> firstAnswered(slow) != null);
        assertThat(new String(firstAnswered(slow).getInputStream().readAllBytes(), UTF_8))
            .contains("HTTP/1.1 408", "too_slow");
        closeAll(slow);
      }
    }
  }

  private static Socket firstAnswered(List<Socket> sockets) throws IOException {
    for (Socket socket : sockets) {
      if (socket.getInputStream().available() > 0) {
        return socket;
      }
    }
    return null;
  }

  @Test
  void pastItsLimitsItRefusesWithoutWaitingForTheBody() throws Exception {
    try (EmbeddingServer model = new EmbeddingServer(ModelApi.INFINITY);
        Served server = Served.watching(this, "--model", model.url())) {
      server.awaitRows(EXAMPLES);
      assertThat(statusOf(server, POST, "Host: localhost", "Content-Length: " + ((32 << 20) + 1)))
          .isEqualTo("413");
      CompletableFuture<Void> answer = new CompletableFuture<>();
      model.onReply = data -> answer.join();
      List<Socket> waiting = new ArrayList<>();
      try {
        while (waiting.size() < 64) {
          waiting.add(begin(server, "GET /api/search?text=a HTTP/1.1", "Host: localhost"));
        }
        eventually(() -> server.metric("imgest_http_in_progress") == 64);
        assertThat(statusOf(server, POST, "Host: localhost", "Content-Length: 10"))
            .isEqualTo("429");
        Served.Answer refused = server.post("/api/search", Map.of("text", "a"));
        refused.refuses(429, "busy");
        assertThat(refused.response().headers().firstValue("Retry-After")).contains("1");
        assertThat(server.get("/healthz").status()).isEqualTo(200);
      } finally {
        answer.complete(null);
        closeAll(waiting);
      }
      eventually(() -> server.metric("imgest_http_in_progress") == 0);
      server.post("/api/search", Map.of("text", "a")).json();
    }
  }

  @Test
  void eachRequestOnAProxysConnectionNeedsItsOwnToken() throws Exception {
    environment.put("IMGEST_TOKEN", TOKEN);
    try (Served server = Served.watching(this);
        FlakyLink proxy = new FlakyLink(server.url.getPort())) {
      List<Integer> statuses = new ArrayList<>();
      for (String token : List.of(TOKEN, "", "another-users-wrong-token", TOKEN)) {
        server.token = token;
        statuses.add(server.send(server.to(proxy.url() + "/api/runs")).status());
      }
      assertThat(statuses).containsExactly(200, 401, 401, 200);
      assertThat(proxy.mostAtOnce).hasValue(1);
    }
  }
}
