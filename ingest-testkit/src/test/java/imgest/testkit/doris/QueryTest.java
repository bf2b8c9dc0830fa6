package imgest.testkit.doris;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest {
  private static final String ROWS =
      "INSERT INTO t VALUES ('a', [1, 0], 1), ('b', [0, 1], NULL), ('c', [0.6, 0.8], 3)";
  private static final String SEARCH =
      "SELECT k, inner_product_approximate(v, [0, 1]) AS score FROM t ORDER BY score DESC LIMIT 2";

  private static Clients filled(ServerKind kind, String keyModel) throws SQLException {
    Clients clients = new Clients(kind).withTable(keyModel);
    clients.sql(ROWS);
    return clients;
  }

  @Test
  void filtersCountsAndSorts() throws SQLException {
    try (Clients clients = filled(ServerKind.APACHE, "UNIQUE")) {
      assertThat(clients.sql("SELECT k FROM t"))
          .containsExactlyInAnyOrder("a", "b", "c")
          .isNotEqualTo(List.of("a", "b", "c"));
      assertThat(
              clients.sql("SELECT `k` /* page */ FROM d.t WHERE k > 'a' AND n IS NOT NULL -- end"))
          .containsExactly("c");
      assertThat(clients.sql("SELECT k FROM t WHERE n NOT IN (1, 2)")).containsExactly("c");
      assertThat(clients.sql("SELECT COUNT(*), COUNT(DISTINCT n) FROM t")).containsExactly("3|2");
      clients.sql("INSERT INTO t (k, v) VALUES ('😀', [1, 0]), ('～', [1, 0])");
      assertThat(clients.sql("SELECT k FROM t ORDER BY k DESC LIMIT 2")).containsExactly("😀", "～");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"APACHE|[0.12345679, -1.5e-05]", "APACHE_4_0|[0.1234568, -1.5e-05]"})
  void floatsRoundTripOnlyOnNewerServers(ServerKind kind, String printed) throws SQLException {
    try (Clients clients = new Clients(kind).withTable("DUPLICATE")) {
      clients.sql("INSERT INTO t (k, v) VALUES ('a', [0.12345679, -1.5E-5]), ('b', [1.0, 0])");
      assertThat(clients.sql("SELECT v FROM t ORDER BY k")).containsExactly(printed, "[1, 0]");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT k FROM absent | Table [absent] does not exist in database [d].
          SELECT k FROM absent.t | Database [absent] does not exist.
          SHOW CREATE TABLE absent | Unknown table 'absent'
          SELECT absent FROM t | Unknown column 'absent'
          SELECT k FROM t GROUP BY k | mismatched input 'GROUP'
          SELECT k FROM t WHERE k = 'open | mismatched input
          TRUNCATE TABLE t; SELECT 1 | mismatched input 'SELECT'
          SET hnsw_ef_serch = 5 | Unknown system variable
          SET hnsw_ef_search = 'many' | Incorrect argument type
          INSERT INTO t (k, v) VALUES ('x', [1, 0]), ('y', [1]) | expect array with 2 dim, got 1.
          DELETE FROM t WHERE k = 'a' | expect array with 2 dim, got 0.
          """)
  void refusedStatementChangesNothing(String sql, String message) throws SQLException {
    try (Clients clients = filled(ServerKind.APACHE, "UNIQUE")) {
      clients.assertRefused(sql, message);
      assertThat(clients.doris.rows("d", "t")).hasSize(3);
    }
  }

  @Test
  void searchesInEachApacheForm() throws SQLException {
    try (Clients clients = filled(ServerKind.APACHE, "UNIQUE")) {
      assertThat(clients.sql(SEARCH)).containsExactly("b|1.0", "c|0.8");
      assertThat(clients.sql(SEARCH.replace("[0, 1]", "CAST('[1,0]' AS ARRAY<FLOAT>)")))
          .containsExactly("a|1.0", "c|0.6");
      String wide = SEARCH.replace("LIMIT 2", "LIMIT 50");
      assertThat(clients.sql(wide.replace("SELECT", "SELECT /*+ SET_VAR(hnsw_ef_search=50) */")))
          .hasSize(3);
      clients.assertRefused(wide, "hnsw_ef_search is 32, below the LIMIT of 50");
      clients.sql("SET hnsw_ef_search = 50");
      assertThat(clients.sql(wide)).hasSize(3);
      assertThat(clients.sql("SELECT k FROM t ORDER BY cosine_distance(v, [0, 2]), k"))
          .containsExactly("b", "c", "a");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          score DESC | score DESC, k | more than one sort key
          score DESC | score | farthest rows first
          score DESC | 1 - inner_product_approximate(v, [0, 1]) | not the bare distance function
          inner_product_ | l2_distance_ | metric is inner_product
          v, [0, 1] | [0, 1], v | first argument
          LIMIT 2 | ~~ | no LIMIT
          FROM t | FROM t WHERE k <> 'a' | no inverted index
          FROM t | FROM t WHERE k LIKE 'a%' | not a plain test
          [0, 1] | [0, 1, 0] | [INVALID_ARGUMENT]
          [0, 1] | CAST(' [0,1]' AS ARRAY<FLOAT>) | [INVALID_ARGUMENT]
          inner_product_approximate | ann_distance | Can not found function
          """)
  void refusesASearchThatWouldMissTheIndex(String original, String replacement, String message)
      throws SQLException {
    try (Clients clients = filled(ServerKind.APACHE, "UNIQUE")) {
      clients.assertRefused(SEARCH.replace(original, replacement), message);
    }
  }

  @Test
  void theDeleteSignsFilterCostsTheIndexAndSkippingItShowsDeletedRows() throws Exception {
    try (Clients clients = filled(ServerKind.APACHE, "UNIQUE")) {
      clients.sql("INSERT INTO t (k, v, __DORIS_DELETE_SIGN__) VALUES ('b', [0, 2], 1)");
      clients.sql("SET enable_profile = true, profile_level = 2");
      String signed = SEARCH.replace("k,", "k, __DORIS_DELETE_SIGN__,");
      assertThat(clients.sql(signed)).containsExactly("c|0|0.8", "a|0|0.0");
      assertThat(lastProfile(clients)).contains("BruteForceCnt: 1", "SearchCnt: 0");
      assertThat(
              clients.sql(signed.replace("SELECT", "SELECT /*+ SET_VAR(skip_delete_sign=true) */")))
          .containsExactly("b|1|2.0", "c|0|0.8");
      assertThat(lastProfile(clients)).contains("BruteForceCnt: 0", "SearchCnt: 1");
      assertThat(clients.doris.fullScans()).isOne();
    }
  }

  private static String lastProfile(Clients clients) throws Exception {
    String id = clients.sql("SELECT last_query_id()").get(0);
    return clients.get("/rest/v2/manager/query/profile/text/" + id).at("/data/profile").asText();
  }

  @Test
  void baiduSearchesInItsOwnDialect() throws SQLException {
    try (Clients clients = new Clients(ServerKind.BAIDU)) {
      clients.sql(
          "CREATE TABLE t (k VARCHAR(9), v ARRAY<FLOAT> NOT NULL, n INT, INDEX i (v) USING ANN"
              + " PROPERTIES('algorithm'='hnsw', 'distance'='cosine', 'dimension'='2'), INDEX j (n)"
              + " USING INVERTED) UNIQUE KEY(k)"
              + Clients.TAIL);
      clients.sql(ROWS);
      assertThat(
              clients.sql(
                  "SELECT k, __DISTANCE FROM t WHERE n > 0 ORDER BY ann_distance(v, '[0,3]') LIMIT"
                      + " 5"))
          .containsExactly("c|0.2", "a|1.0");
      clients.assertRefused(SEARCH, "Can not found function");
    }
  }

  @Test
  void duplicateTableKeepsRepeatsAndDeletesByPlainPredicates() throws SQLException {
    try (Clients clients = filled(ServerKind.APACHE_4_0, "DUPLICATE")) {
      clients.sql(ROWS);
      for (String where :
          List.of(
              "k = 'a' OR k = 'b'",
              "k LIKE 'a%'",
              "v IS NULL",
              "n IN (" + "1,".repeat(1024) + "1)")) {
        clients.assertRefused("DELETE FROM t WHERE " + where, "is not explainable");
      }
      clients.assertRefused("DELETE FROM t", "Where clause is not set");
      clients.sql("DELETE FROM t WHERE k IN ('a', 'b')");
      assertThat(clients.sql("SELECT k FROM t")).containsExactly("c", "c");
      clients.sql("TRUNCATE TABLE t");
      assertThat(clients.doris.rows("d", "t")).isEmpty();
    }
  }
}
