package imgest.testkit.doris;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.sql.SQLException;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TwoPhaseTest {
  private static final String ROW = "{'k':'a','v':[1,0]}";

  private final Clients clients = new Clients(ServerKind.APACHE).withTable("DUPLICATE");

  TwoPhaseTest() throws SQLException {}

  @AfterEach
  void close() throws SQLException {
    clients.close();
  }

  @Test
  void rowsAppearOnceAtTheCommit() throws IOException, SQLException {
    String id = precommit(ROW).path("TxnId").asText();
    assertThat(clients.sql("SELECT k FROM t")).isEmpty();
    assertThat(precommit(ROW).path("ExistingJobStatus").asText()).isEqualTo("PRECOMMITTED");

    assertThat(decide("commit", "txn_id", id)).endsWith("commit successfully.");
    assertThat(decide("commit", "txn_id", id)).endsWith("is already visible, not pre-committed.");
    assertThat(decide("abort", "label", "one")).endsWith("is already VISIBLE, could not abort.");
    assertThat(clients.sql("SELECT k FROM t")).containsExactly("a");
  }

  @Test
  void anAbortDropsTheRowsAndFreesTheLabel() throws IOException, SQLException {
    String id = precommit(ROW).path("TxnId").asText();
    assertThat(decide("abort", "label", "one")).isEqualTo("label [one] abort successfully.");
    assertThat(precommit("{'k':'a','v':[1]}").path("Message").asText()).contains("2 dim, got 1");
    assertThat(precommit("").path("Status").asText()).isEqualTo("Success");

    assertThat(decide("commit", "txn_id", id)).contains("is already aborted");
    assertThat(decide("commit", "txn_id", "7")).endsWith("transaction [7] not found");
    assertThat(decide("commit", "label", "one")).endsWith("commit successfully.");
    assertThat(clients.sql("SELECT k FROM t")).isEmpty();
  }

  @Test
  void theFrontendRedirectsADecision() throws IOException {
    Request request = decision(clients.doris.feHttpPort(), "commit").header("label", "x").build();
    try (Response response = clients.http.newCall(request).execute()) {
      assertThat(response.header("Location"))
          .endsWith(":" + clients.doris.beHttpPort() + "/api/d/_stream_load_2pc?");
    }
    assertThat(clients.text(decision(clients.doris.feHttpPort(), "commit")))
        .contains("No transaction id or label selected.");
  }

  private JsonNode precommit(String body) throws IOException {
    return clients.load(body, "label: one", "two_phase_commit: true");
  }

  private String decide(String operation, String header, String value) throws IOException {
    Request.Builder request = decision(clients.doris.beHttpPort(), operation);
    return clients.json(request.header(header, value)).path("msg").asText();
  }

  private static Request.Builder decision(int port, String operation) {
    return Clients.request(port, "/api/d/_stream_load_2pc")
        .put(Clients.body(""))
        .header("txn_operation", operation);
  }
}
