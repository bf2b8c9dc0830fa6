package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UrlsTest extends CliTestBase {
  private PictureServer web;

  @BeforeEach
  void serve() throws IOException {
    web = new PictureServer(images);
    environment.put("IMGEST_ALLOW_PRIVATE_URLS", "true");
    environment.put("IMGEST_URL_RETRIES", "1");
  }

  @AfterEach
  void stop() {
    web.close();
  }

  /** Takes rows of an id, a URL in which @ stands for the server, and a price. */
  private Result catalogue(String rows, Object... options) throws IOException {
    return ingestFrom(
        Files.writeString(
            home.resolve("catalog.csv"), "sku,url,price\n" + rows.replace("@", web.url(""))),
        Stream.concat(Stream.of("--image-column", "url", "--id-column", "sku"), Stream.of(options))
            .toArray());
  }

  @Test
  void aRerunTrustsAUrlUnlessItIsToldToAsk() throws IOException {
    String rows = "A,@house.png,1\nB,@red-circle.png,2\nC,@none.png,3\n";
    catalogue(rows)
        .exits(3)
        .counts("scanned=3 embedded=2 failed=1")
        .says("C: 127.0.0.1 answers HTTP 404");
    web.requests.clear();
    web.downloads.set(0);
    change("house.png");

    catalogue(rows.replace(",2", ",5"))
        .exits(0)
        .counts("scanned=3 updated=1 unchanged=1 known_failed=1");
    assertThat(web.requests).isEmpty();

    catalogue(rows, "--revalidate")
        .exits(0)
        .counts("scanned=3 embedded=1 updated=1 known_failed=1");
    catalogue(rows, "--revalidate").exits(0).counts("scanned=3 unchanged=2 known_failed=1");
    assertThat(web.downloads).hasValue(1);
    assertThat(imgest("search", "--image", web.url("house.png"), "-k", 1).exits(0).out())
        .isEqualTo("1.0000\tA\n");
  }

  @Test
  void aDeadHostIsAnOutageThatPrunesNothing() throws IOException {
    catalogue("A,@house.png,1\nB,@red-circle.png,2\n").exits(0);
    String dead = "http://127.0.0.1:" + DorisTestBase.closedPort();
    String rows =
        IntStream.range(0, 99)
            .mapToObj(i -> i + "," + dead + "/" + i + ",1\n")
            .collect(Collectors.joining());

    catalogue(rows + "A,@house.png,1\nZ,@chessboard.png,1\n", "--prune")
        .exits(1)
        .counts("scanned=101 embedded=1 unchanged=1 failed=99 missing=1")
        .says("99 of the URLs", "Nothing was deleted");
    assertThat(rows()).containsOnlyKeys("A", "B", "Z");
  }

  @Test
  void redirectsRetriesAndLimitsEachHaveTheirOutcome() throws IOException {
    List<Long> asked = new CopyOnWriteArrayList<>();
    web.handlers.put(
        "busy",
        exchange -> {
          asked.add(System.nanoTime());
          if (asked.size() == 1) {
            PictureServer.answering(429, "Retry-After", "1").answer(exchange);
          } else {
            web.send("chessboard.png", exchange);
          }
        });
    web.handlers.put("moved", PictureServer.answering(302, "Location", "/house.png"));
    web.handlers.put("loop", PictureServer.answering(302, "Location", "/loop"));
    web.handlers.put(
        "local",
        PictureServer.answering(302, "Location", images.resolve("house.png").toUri().toString()));
    web.handlers.put(
        "endless",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          while (!Thread.interrupted()) {
            exchange.getResponseBody().write(new byte[9999]);
          }
        });

    catalogue("A,@busy,\nB,@moved,\nC,@loop,\nD,@local,\nE,@endless,\n", "--max-file-mb", 1)
        .exits(3)
        .counts("scanned=5 embedded=2 failed=3")
        .says(
            "C: it redirects more than",
            "D: it redirects to something other",
            "E: the file is over the limit");
    assertThat(Duration.ofNanos(asked.get(1) - asked.get(0)))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
  }

  @Test
  void aHostGetsAsManyRequestsAtOnceAsItsLimit() throws IOException {
    CountDownLatch full = new CountDownLatch(5);
    AtomicInteger open = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    web.handlers.put(
        "slow",
        exchange -> {
          most.accumulateAndGet(open.incrementAndGet(), Math::max);
          full.countDown();
          full.await();
          Thread.sleep(20);
          open.decrementAndGet();
          web.send("house.png", exchange);
        });
    input =
        IntStream.range(0, 30)
            .mapToObj(i -> web.url("slow?" + i) + "\r\n")
            .collect(Collectors.joining());

    ingestFrom("-", "--url-connections", 5).exits(0).counts("scanned=30 embedded=1 reused=29");
    ingestFrom("-").exits(0).counts("scanned=30 unchanged=30");

    assertThat(most).hasValue(5);
    assertThat(rows()).containsKey(web.url("slow?7"));
  }

  @Test
  void signaturesStayOutOfOutputAndRecords() throws IOException {
    Path state = home.resolve("state");
    environment.put("IMGEST_STATE_DIR", state.toString());
    Files.writeString(images.resolve("page.png"), "<html>");
    input =
        Stream.of("house.png", "none.png", "page.png")
            .map(name -> web.url(name + "?sig=SECRET\n"))
            .collect(Collectors.joining());

    List<Result> results =
        List.of(
            ingestFrom("-", "--dry-run").exits(0),
            ingestFrom("-", web.url("chessboard.png?sig=SECRET")).exits(3).says("none.png?..."),
            ingestFrom("-").exits(0).counts("scanned=3 unchanged=1 known_failed=2"),
            imgest("search", "--image", web.url("none.png?sig=SECRET")).exits(1).says("404"),
            imgest("status", "--json").exits(0));

    assertThat(results)
        .allSatisfy(result -> assertThat(result.out() + result.err()).doesNotContain("SECRET"));
    try (Stream<Path> files = Files.walk(state)) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file).content(UTF_8).doesNotContain("SECRET"));
    }
  }

  @Test
  void loopbackNeedsItsOptionAndAProxyIsObeyed() throws IOException {
    environment.remove("IMGEST_ALLOW_PRIVATE_URLS");
    catalogue("A,@house.png,1\n").exits(1).says("--allow-private-urls");
    assertThat(web.requests).isEmpty();

    environment.put("HTTP_PROXY", web.url(""));
    catalogue(
            "A,http://127.0.0.1:" + DorisTestBase.closedPort() + "/house.png,1\n",
            "--allow-private-urls")
        .exits(0);
    assertThat(web.requests).containsExactly("house.png");
  }

  @Test
  void theWorkerShowsStoredUrlsAndFetchesNoOthers() throws Exception {
    catalogue("A,@house.png,1\nB,@red-circle.png,200\n").exits(0);
    web.requests.clear();

    try (Served server = new Served(this).ready()) {
      String other = web.url("chessboard.png");
      assertThat(server.get("/api/thumbnail", "path", other).status()).isEqualTo(404);
      assertThat(server.get("/api/search", "path", other).status()).isEqualTo(404);
      assertThat(web.requests).isEmpty();
      assertThat(server.get("/api/thumbnail", "path", "A").status()).isEqualTo(200);
      assertThat(server.get("/api/thumbnail", "path", web.url("red-circle.png")).status())
          .isEqualTo(200);
      assertThat(
              server
                  .get("/api/search", "path", "A", "where", "price > 100")
                  .json()
                  .findValuesAsText("id"))
          .containsExactly("B");
      assertThat(server.get("/api/rows", "where", "price < 100").json().findValuesAsText("price"))
          .containsExactly("1");
      server.get("/api/rows", "where", "prize < 100").refuses(400, "Did you mean price?");
    }
  }
}
