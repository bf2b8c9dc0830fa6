package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.testkit.doris.DorisStandIn;
import imgest.testkit.doris.Fault;
import imgest.testkit.doris.LoadRecord;
import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.TestCertificates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DorisLoadingTest extends DorisTestBase {
  @ParameterizedTest
  @EnumSource(value = Fault.class, names = "WRONG_PASSWORD", mode = EnumSource.Mode.EXCLUDE)
  void oneRunRidesOutEachPassingFault(Fault fault) {
    start(ServerKind.APACHE_4_0);
    environment.put("IMGEST_DEBUG", "1");
    doris.failNextLoads(fault);
    load("--load-timeout", 1).exits(0).counts("scanned=12 embedded=12");
    doris.settle();
    assertThat(doris.injectedFaults()).containsExactly(fault);
    assertThat(rows())
        .extracting(row -> row.get("images"))
        .hasSize(EXAMPLES)
        .doesNotHaveDuplicates();
    assertThat(doris.loads().stream().map(LoadRecord::label).distinct())
        .hasSize(fault == Fault.TOO_MANY_SEGMENTS ? 3 : 1);
  }

  @Test
  void aWrongPasswordInAnOkReplyStopsAtOnce() {
    start(ServerKind.APACHE);
    environment.put("IMGEST_DEBUG", "1");
    doris.failNextLoads(Fault.WRONG_PASSWORD);
    assertThat(load().exits(1).err()).contains("Access denied").doesNotContain("Retry 1 of");
    assertThat(rows()).isEmpty();
  }

  @Test
  void theNextRunWaitsForALoadThatOutlivedItsSender() {
    start(ServerKind.APACHE_4_0);
    doris.failNextLoads(Fault.PUBLISH_TIMEOUT);
    load("--retries", 0);
    load().exits(0).counts("scanned=12 unchanged=12");
    doris.settle();
    assertThat(rows()).hasSize(EXAMPLES);
  }

  @Test
  void aPermanentErrorQuotesDoris() {
    start(ServerKind.APACHE);
    createTable(
        "images VARCHAR(900) NOT NULL, embedding ARRAY<FLOAT> NOT NULL, sku INT NOT NULL",
        keyed("DUPLICATE", "images"));
    assertThat(load("--overwrite-columns").exits(1).says("Doris says", "sku").err())
        .doesNotContain("Retry");
  }

  @Test
  void aClusterThatIsStartingIsWaitedFor() {
    start(ServerKind.APACHE);
    doris.reportDisksAfter(4);
    load("--retries", 1).exits(1).says("enough backend", "SHOW BACKENDS");
    load().exits(0).says("Retry 2 of").counts("scanned=12 embedded=12");
  }

  @Test
  void aBackendTooSmallForTheIndexGetsItsRemedies() {
    start(ServerKind.APACHE_4_0);
    doris.setIndexOutOfMemory(true);
    assertThat(load("--retries", 2).exits(1).err())
        .contains("ann_index_build_chunk_size", "mem_limit", "--buckets")
        .doesNotContain("should pass");
    assertThat(doris.loads().stream().map(LoadRecord::label).distinct()).hasSize(3);
    doris.setIndexOutOfMemory(false);
    load().exits(0).counts("scanned=12 embedded=12");
  }

  @Test
  void aGlobalSelectLimitCutsNothing() {
    start(ServerKind.APACHE_4_0);
    doris.setGlobal("sql_select_limit", "1");
    load().exits(0);
    load("--reembed").exits(0);
    assertThat(rows()).hasSize(EXAMPLES);
    imgest("move", images, home.resolve("moved"), "--store", store).exits(0);
    assertThat(rows())
        .hasSize(EXAMPLES)
        .allMatch(row -> row.get("images").toString().contains("moved"));
    doris.execute("CREATE TABLE `default`.a (k INT) " + keyed("DUPLICATE", "k"));
    assertThat(imgest("doctor", "--store", store).exits(0).out()).contains("may load and select");
  }

  @Test
  void arrowIsNotSentAgainToABackendThatWentSilent() {
    start(ServerKind.APACHE);
    doris.failNextLoads(Fault.STALL);
    load("--load-timeout", 1, "--load-rows", 6).exits(0);
    assertThat(formats()).startsWith("arrow").endsWith("json");
  }

  @Test
  void batchesCloseByRowsAndCarryExtraHeaders() {
    start(ServerKind.APACHE);
    load("--load-rows", 5, "--load-format", "json", "--load-header", "X-Tenant: a=b").exits(0);
    assertThat(doris.loads()).extracting(LoadRecord::rowCount).containsExactly(5, 5, 2);
    assertThat(doris.loads().get(2).headers())
        .containsEntry("x-tenant", "a=b")
        .containsEntry("format", "json");
    load("--load-header", "Group_Commit=async_mode").exits(2).says("Group_Commit");
    load("--load-header", "a:b\r\nlabel:x").exits(2).says("one line");
  }

  @Test
  void batchesCloseByBytes() {
    start(ServerKind.APACHE);
    load("--dim", 32_768, "--load-mb", 1).exits(0);
    assertThat(doris.loads()).extracting(LoadRecord::rowCount).containsExactly(8, 4);
  }

  @Test
  void deadFrontendsArePassedOver() throws IOException {
    start(ServerKind.APACHE);
    String dead = "127.0.0.1:" + closedPort() + ",";
    store = store.replace("@", "@" + dead).replace("http=", "http=" + dead);
    assertThat(load().exits(0).err()).doesNotContain("Retry");
    assertThat(rows()).hasSize(EXAMPLES);
  }

  @Test
  void aPrivateBackendIsNamedBeforeTheModelLoadsAndCanBeOverridden() throws IOException {
    start(ServerKind.APACHE);
    doris.advertiseUnreachableBackend(true);
    run("--store", store, "--model", "no/such-model")
        .exits(1)
        .says("to which the FE sent", "be=HOST:8040");
    store += "&be=127.0.0.1:" + closedPort() + ",127.0.0.1:" + doris.beHttpPort();
    load("--load-rows", 4).exits(0);
    assertThat(rows()).hasSize(EXAMPLES);
  }

  @Test
  void tlsIsVerifiedOnBothPortsAndNeverDropped() throws IOException {
    TestCertificates certificates = new TestCertificates();
    use(DorisStandIn.startWithTls(ServerKind.APACHE, certificates.serverContext()));
    Path authority =
        Files.writeString(
            home.resolve("ca.pem"), "\uFEFF" + certificates.caPem().replace("\n", "\r\n"));
    String plain = store.replace("https://", "");
    store = plain.replace("http=", "http=https://");
    load().exits(1).says("HTTP port", "--ca-file");
    store = plain + "&tls=true";
    load().exits(1).says("query port", "--ca-file");
    load("--ca-file", images.resolve("house.png")).exits(2).says("PEM");
    load("--ca-file", authority).exits(0).counts("scanned=12 embedded=12");
    doris.redirectToPlainHttp();
    load("--ca-file", authority, "--reembed").exits(1).says("in the clear");
  }

  @Test
  void aLaggingFollowerDoublesNoRow() {
    start(ServerKind.APACHE_4_0);
    doris.queryThroughFollower();
    load().exits(0);
    assertThat(rows()).hasSize(EXAMPLES);
    assertThat(doris.loads()).hasSize(1);
    load().exits(0).counts("scanned=12 unchanged=12");
    imgest("doctor", "--store", store, "--write").exits(0);
  }
}
