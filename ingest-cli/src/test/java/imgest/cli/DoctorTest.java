package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.sql.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DoctorTest extends DorisTestBase {
  private Result doctor(Object... options) {
    return imgest(
        Stream.concat(
                Stream.of("doctor", "--store", store, "--json", "--model", TEXT_MODEL),
                Stream.of(options))
            .toArray());
  }

  private void assertStopsAt(String check, String words, Object... options) {
    Result result = doctor(options).exits(1);
    assertThat(checks(result)).last().isEqualTo(check + "=failed");
    assertThat(result.out()).contains(words);
  }

  @ParameterizedTest
  @EnumSource(ServerKind.class)
  void aHealthyTablePassesInOrderAndIsLeftAsItWas(ServerKind kind) {
    start(kind);
    assertThat(checks(doctor("--write").exits(0))).contains("privileges=ok", "write=warning");
    assertThat(doris.statements()).noneMatch(sql -> sql.startsWith("CREATE"));
    load().exits(0);
    int loads = doris.loads().size();
    doctor().exits(0);
    assertThat(doris.loads()).hasSize(loads);

    List<String> checks = checks(doctor("--write").exits(0));
    assertThat(checks)
        .extracting(check -> check.split("=")[0])
        .containsExactly(
            "query port",
            "login",
            "server",
            "HTTP port",
            "backend",
            "privileges",
            "table",
            "index",
            "search",
            "width",
            "vector space",
            "write");
    assertThat(checks).endsWith("write=ok");
    assertThat(doris.loads().size()).isGreaterThan(loads);
    assertThat(rows()).hasSize(EXAMPLES);
  }

  @Test
  void stopsAtTheFirstFaultOfTheConnection() throws IOException {
    start(ServerKind.APACHE);
    String good = store;
    store = good.replace(":" + doris.queryPort(), ":" + closedPort());
    assertStopsAt("query port", "usually 9030");
    store = good + "&tls=true";
    assertStopsAt("query port", "enable_ssl");
    store = good.replace("ingest@", "nobody@");
    assertStopsAt("login", "DORIS_PASSWORD");
    store = good.replace(":" + doris.feHttpPort(), ":" + closedPort());
    assertStopsAt("HTTP port", "http=HOST:PORT");
    store = good;
    doris.advertiseUnreachableBackend(true);
    assertStopsAt("backend", "be=HOST:8040");
    doris.advertiseUnreachableBackend(false);
    doris.setBackendCount(0);
    assertStopsAt("backend", "SHOW BACKENDS");
    doris.setBackendCount(1);
    doris.addUser("ingest", PASSWORD, Privilege.SELECT);
    assertStopsAt("privileges", "LOAD_PRIV");
    run("--store", store, "--model", "no/such-model").exits(1).says("LOAD_PRIV");
    doris.addUser("ingest", PASSWORD, Privilege.SELECT, Privilege.LOAD);
    assertThat(checks(doctor())).contains("privileges=warning");
  }

  @Test
  void stopsAtTheFirstFaultOfTheTable() {
    start(ServerKind.APACHE);
    createTable(
        "images VARCHAR(900) NOT NULL, v ARRAY<FLOAT> NOT NULL, " + index("v", "inner_product", 2),
        keyed("UNIQUE", "images"));
    assertStopsAt("table", "--vector-column");
    assertStopsAt("width", "the table holds 2", "--vector-column", "v");
    doris.execute("DROP TABLE `default`.t");
    run("--store", store, "--model", OTHER_MODEL, "--dim", 128).exits(0);
    assertStopsAt("vector space", "dinov2");
  }

  private String searchCheck(String status) {
    Result result = doctor().exits(0);
    assertThat(checks(result)).contains("search=" + status);
    return result.json("check").stream()
        .filter(check -> check.get("name").asText().equals("search"))
        .findFirst()
        .orElseThrow()
        .toString();
  }

  @Test
  void readsFromAProfileWhetherTheIndexServesASearch() {
    start(ServerKind.APACHE);
    assertThat(searchCheck("ok")).contains("not tried");
    load().exits(0);
    assertThat(searchCheck("ok")).contains("the ANN index served");
    doris.withholdVariable("skip_delete_sign");
    assertThat(searchCheck("warning")).contains("read the whole table", "skip_delete_sign");
    doris.withholdVariable("enable_profile");
    assertThat(searchCheck("warning")).contains("Cannot tell", "enable_profile");
  }

  @Test
  void claimsNothingOfASearchWithoutAProfile() {
    start(ServerKind.BAIDU);
    load().exits(0);
    assertThat(searchCheck("warning")).contains("Cannot tell");
  }

  @Test
  void checksAnEmbeddedStoreToo() {
    store = home.resolve("index").toString();
    load("--dim", 100).exits(0);
    assertThat(checks(doctor("--write").exits(0)))
        .containsExactly("store=ok", "checksums=ok", "width=ok", "vector space=ok", "write=ok");
    assertThat(imgest("list", "--store", store).out().lines()).hasSize(EXAMPLES);
  }

  @Test
  void namesSlipsThatAreHardToSee() throws IOException {
    start(ServerKind.APACHE);
    Path file = home.resolve("file");
    assertStopsAt(
        "login", "ends with a space", "--password-file", Files.writeString(file, PASSWORD + " \n"));
    assertStopsAt("login", "was empty", "--password-file", Files.writeString(file, ""));
    Files.writeString(file, "-----BEGIN CERTIFICATE-----\nMIIBx\n-----END CERTIFICATE-----\n");
    assertStopsAt("HTTP port", "cut short", "--ca-file", file);

    String plain = store;
    store = plain + "&be=127.0.0.1:" + doris.feHttpPort();
    assertThat(doctor().exits(0).out()).contains("is an FE");
    store = plain + "&be=127.0.0.1:" + doris.beHttpPort();
    assertThat(checks(doctor().exits(0))).contains("backend=ok");

    createTable(
        "images VARCHAR(900) NOT NULL, embedding ARRAY<FLOAT> NOT NULL, sku INT NOT NULL",
        keyed("UNIQUE", "images"));
    load().exits(1).says("`sku`", "make it nullable");
  }
}
