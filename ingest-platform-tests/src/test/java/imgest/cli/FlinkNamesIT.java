package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.testkit.doris.Privilege;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The SQL that Flink sends to Doris, for a table whose every name is a reserved word. */
class FlinkNamesIT extends FlinkTestBase {
  private static final String TABLE = "doris.`default`.`order`";
  private static final String BATCH = "--conf=execution.runtime-mode=batch";
  private static final String VISITS =
      """
      CREATE TEMPORARY TABLE visits (id INT, seen AS PROCTIME()) WITH ('connector' = 'datagen',
        'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '2');
      """;

  @BeforeEach
  void makeTheTable() {
    doris.addUser("ingest", PASSWORD, Privilege.values());
    doris.execute("CREATE DATABASE IF NOT EXISTS `default`");
    doris.execute(
        "CREATE TABLE `default`.`order` (`key` INT, `group` STRING, `range` DOUBLE) "
            + keyed("UNIQUE", "`key`"));
    doris.execute(
        "INSERT INTO `default`.`order` VALUES (1, 'a', 1.5), (2, 'b', 2.5), (3, '6\" \\\\', NULL)");
  }

  private Stream<String> printed(String statements) throws Exception {
    return sql("-e", statements).exits(0).out().lines();
  }

  private static String lookup(String hint, String condition) {
    return "SELECT o.`group` FROM visits v JOIN %s %s FOR SYSTEM_TIME AS OF v.seen o ON v.id = o.`key` %s;"
        .formatted(TABLE, hint, condition);
  }

  private static String keysWhere(String condition) {
    return "SELECT `key` FROM %s WHERE %s".formatted(TABLE, condition);
  }

  @Test
  void aLookupJoinFindsItsRows() throws Exception {
    assertThat(printed(VISITS + lookup("", ""))).containsExactly("a", "b");
  }

  @Test
  void aLookupJoinKeepsItsConditionOnTheTable() throws Exception {
    assertThat(printed(VISITS + lookup("", "WHERE o.`range` > 2"))).containsExactly("b");
  }

  @Test
  void aSyntaxErrorOfDorisIsShownPastItsFirstLineEnd() throws Exception {
    String broken =
        "/*+ OPTIONS('table.identifier' = 'd.`a` `b` `c`', 'lookup.max-retries' = '0') */";
    sql("--conf=restart-strategy.type=none", "-e", VISITS + lookup(broken, ""))
        .exits(1)
        .says("mismatched input");
  }

  @Test
  void aScanLeavesAPlainConditionToDoris() throws Exception {
    String query = keysWhere("`group` = 'a' OR `range` IS NULL");
    assertThat(printed(query)).containsExactlyInAnyOrder("1", "3");
    assertThat(printed("EXPLAIN " + query)).anyMatch(line -> line.contains("filter=[OR("));
  }

  @Test
  void aScanAnswersConditionsThatTheConnectorWouldGarble() throws Exception {
    assertThat(
            printed(
                String.join(
                    " UNION ALL ",
                    keysWhere("CAST(`range` AS INT) = 1"),
                    keysWhere("REGEXP_EXTRACT(`group`, 'b', 0) IS NOT NULL"),
                    keysWhere("`group` = '6\" \\'"))))
        .containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  void anOverwriteReplacesTheRowsUnlessItIsOnlyExplained() throws Exception {
    String overwrite = "INSERT OVERWRITE " + TABLE + " VALUES (4, 'd', 4.5)";
    sql(BATCH, "-e", "EXPLAIN " + overwrite).exits(0);
    sql("-e", overwrite).exits(1).says("Streaming mode");
    assertThat(doris.rows("default", "order")).hasSize(3);

    sql(BATCH, "-e", overwrite).exits(0);
    assertThat(doris.rows("default", "order"))
        .containsExactly(Map.of("key", 4, "group", "d", "range", 4.5));
  }

  @Test
  void databasesAndTablesAreMadeAndDropped() throws Exception {
    assertThat(
            printed(
                """
                USE CATALOG doris; USE demo;
                CREATE DATABASE `system`; DROP TABLE `default`.`order`; DROP DATABASE `default`;
                SHOW DATABASES
                """))
        .contains("system")
        .doesNotContain("default");
  }
}
