package imgest.testkit.doris;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.sql.SQLException;
import okhttp3.Credentials;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ConnectorReadTest {
  private final Clients clients = new Clients(ServerKind.APACHE);

  ConnectorReadTest() throws SQLException {
    clients.sql(
        "CREATE TABLE t (k INT, b BOOLEAN, n TINYINT, s VARCHAR(9), at DATETIME(3), j JSON)"
            + Clients.TAIL.replace("BUCKETS 1", "BUCKETS 3"));
    clients.sql("INSERT INTO t (k, s) VALUES (1, 'a'), (2, 'b'), (3, 'c')");
  }

  @AfterEach
  void close() throws SQLException {
    clients.close();
  }

  @Test
  void theCatalogLearnsSizesAndTheFrontend() throws SQLException {
    assertThat(
            clients.sql(
                "SELECT DATA_TYPE, COLUMN_SIZE, DECIMAL_DIGITS FROM"
                    + " `information_schema`.`COLUMNS`"))
        .containsExactly(
            "int|10|0",
            "tinyint|null|0",
            "tinyint|3|0",
            "varchar|9|null",
            "datetime|null|null",
            "json|null|null");
    assertThat(clients.sql("SHOW FRONTENDS").get(0))
        .contains("|127.0.0.1|" + clients.doris.feHttpPort() + "|");
  }

  @Test
  void lookupsAreJoinedByUnionAll() throws SQLException {
    String lookup = "select `k`,`s` from d.t where (`k` = %s)";
    assertThat(
            clients.sql(
                (lookup + " union all " + lookup + " union all " + lookup).formatted(3, 9, 1)))
        .containsExactlyInAnyOrder("1|a", "3|c");
    clients.assertRefused("select k from t union all select k, s from t", "unequal number");
  }

  @Test
  void onlyAFilterAndAProjectionArePlanned() throws IOException {
    JsonNode plan = plan("root", "select `s` from `d`.`t` where (1 < k)");
    assertThat(plan.path("partitions")).hasSize(3);
    assertThat(plan.findPath("routings").path(0).asText())
        .isEqualTo("127.0.0.1:" + clients.doris.beScanPort());

    assertThat(plan("root", "select k from d.t limit 1").toString()).contains("filter-prune-scan");
    assertThat(plan("root", "select k from d.u").toString()).contains("must consistent with sql");
    clients.doris.addUser("loader", "", Privilege.LOAD);
    assertThat(plan("loader", "select k from d.t").toString()).contains("Access denied");
  }

  private JsonNode plan(String user, String sql) throws IOException {
    return clients
        .json(
            Clients.request(clients.doris.feHttpPort(), "/api/d/t/_query_plan")
                .header("Authorization", Credentials.basic(user, ""))
                .post(Clients.body("{'sql':'" + sql + "'}")))
        .path("data");
  }
}
