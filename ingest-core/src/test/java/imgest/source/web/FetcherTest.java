package imgest.source.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import imgest.api.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FetcherTest {
  /** Each is a literal, so nothing is looked up or connected to. */
  @ParameterizedTest
  @CsvSource({
    "false, 127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.9"
        + " 100.64.0.1 100.127.0.1",
    "false, 224.0.0.1 255.255.255.255 ::1 :: fe80::1 fc00::1 fd00::9 ff02::1 ::ffff:10.0.0.1"
        + " ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1::",
    "true, 203.0.113.9 172.15.0.1 172.32.0.1 100.63.0.1 100.128.0.1 192.169.0.1 2001:db8::1"
        + " 64:ff9b::cb00:7109 2002:cb00:7109::"
  })
  void onlyPublicAddressesPass(boolean expected, String addresses) throws IOException {
    for (String address : addresses.split(" ")) {
      assertThat(Addresses.isPublic(InetAddress.getByName(address)))
          .as(address)
          .isEqualTo(expected);
    }
  }

  @Test
  void aRedirectIsCheckedAndADateServesWhereThereIsNoTag() throws IOException {
    String date = "Fri, 17 May 2024 09:30:00 GMT";
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    int port = server.getAddress().getPort();
    server.createContext(
        "/away",
        exchange -> {
          exchange.getResponseHeaders().set("Location", "http://127.0.0.2:" + port + "/");
          exchange.sendResponseHeaders(307, -1);
          exchange.close();
        });
    server.createContext(
        "/dated",
        exchange -> {
          exchange.getResponseHeaders().set("Last-Modified", date);
          exchange.sendResponseHeaders(
              date.equals(exchange.getRequestHeaders().getFirst("If-Modified-Since")) ? 304 : 200,
              -1);
          exchange.close();
        });
    server.start();
    try (Fetcher fetcher =
        new Fetcher(
            Settings.NONE, Map.of(), address -> address.getHostAddress().equals("127.0.0.1"))) {
      String root = "http://127.0.0.1:" + port;
      assertThatThrownBy(() -> fetcher.fetch(root + "/away", 9, ""))
          .hasMessageContainingAll("127.0.0.2", "--allow-private-urls");
      String validator = fetcher.fetch(root + "/dated", 9, "").orElseThrow().validator();
      assertThat(fetcher.fetch(root + "/dated", 9, validator)).isEmpty();
    } finally {
      server.stop(0);
    }
  }
}
