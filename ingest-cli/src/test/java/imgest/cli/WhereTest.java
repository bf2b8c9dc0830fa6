package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.Imgest;
import imgest.api.Hit;
import imgest.api.SearchOptions;
import imgest.api.StoredImage;
import imgest.source.table.DuckDbEntries;
import imgest.testkit.TestRows;
import imgest.testkit.doris.ServerKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Conditions, with DuckDB's SQL as the judge of what they mean. */
class WhereTest extends DorisTestBase {
  private static final Map<String, List<String>> VALUES =
      new TreeMap<>(
          Map.of(
              "word",
                  List.of(
                      "''",
                      "'a'",
                      "'ab'",
                      "'A'",
                      "'it''s'",
                      "'a\\b'",
                      "'?'",
                      "'猫'",
                      "'😀'",
                      "'～'",
                      "'x'' OR 1=1 --'"),
              "whole", List.of("-3", "0", "7", "9007199254740993"),
              "fraction", List.of("-0.5", "0", "0.1", "7", "1e-3"),
              "price", List.of("0", "19.99", "-1.5"),
              "sold", List.of("true", "false"),
              "added", List.of("'2024-02-29'", "'1999-12-31'"),
              "seen", List.of("'2024-05-17 09:30:00'", "'2024-05-17 09:30:00.5'", "'2024-05-17'")));
  private static final Map<String, String> TYPES =
      Map.of(
          "word",
          "VARCHAR",
          "whole",
          "BIGINT",
          "fraction",
          "DOUBLE",
          "price",
          "DECIMAL(9,2)",
          "sold",
          "BOOLEAN",
          "added",
          "DATE",
          "seen",
          "TIMESTAMP");

  private final Random random = new Random(16);

  @BeforeEach
  void startDoris() {
    start(ServerKind.APACHE);
    environment.put("IMGEST_STORE", store);
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String condition(int depth) {
    if (depth > 0 && random.nextInt(4) > 0) {
      String joined = condition(depth - 1) + any(List.of(" AND ", " or ")) + condition(depth - 1);
      return any(List.of(joined, "(" + joined + ")", "NOT (" + joined + ")"));
    }
    String column = any(List.copyOf(VALUES.keySet()));
    List<String> values =
        VALUES.get(column.equals("whole") && random.nextBoolean() ? "price" : column);
    String not = any(List.of(" ", " NOT "));
    return any(List.of("", "NOT "))
        + switch (random.nextInt(5)) {
          case 0 -> column + " IS" + not + "NULL";
          case 1 -> column + not + "IN (" + any(values) + ", " + any(values) + ")";
          case 2 ->
              column.equals("sold")
                  ? column
                  : column + not + "BETWEEN " + any(values) + " AND " + any(values);
          case 3 -> "word" + not + "LIKE " + any(List.of("'a%'", "'%'", "'ab'", "'～%'", "'it''%'"));
          default ->
              column
                  + any(List.of(" < ", " <= ", " = ", " <> ", " != ", " >= ", " > "))
                  + any(values);
        };
  }

  @Test
  void bothStoresGiveTheRowsThatSqlDoes() throws Exception {

    StringJoiner rows = new StringJoiner(" UNION ALL ");
    for (int row = 0; row < 80; row++) {
      StringJoiner cells =
          new StringJoiner(", ", "SELECT 'k" + row + "' AS sku, 'images/house.png' AS image, ", "");
      VALUES.forEach(
          (name, values) ->
              cells.add(
                  "CAST(%s AS %s) AS %s"
                      .formatted(
                          random.nextInt(4) == 0 ? "NULL" : any(values), TYPES.get(name), name)));
      rows.add(cells.toString());
    }
    Path table = Containers.parquet(home.resolve("t.parquet"), rows.toString(), "");
    List<String> stores = List.of(store, home.resolve("embedded").toString());
    stores.forEach(
        each ->
            ingestFrom(table, "--image-column", "image", "--id-column", "sku", "--store", each)
                .exits(0));

    try (Connection duck = DuckDbEntries.connect();
        Imgest onDoris = Imgest.builder().environment(environment).store(stores.get(0)).open();
        Imgest embedded = Imgest.builder().environment(environment).store(stores.get(1)).open()) {
      float[] query = embedded.vectorOf("k0");
      for (int round = 0; round < 300; round++) {
        String where = condition(round % 4);
        List<String> expected = new ArrayList<>();
        try (ResultSet found =
            duck.createStatement()
                .executeQuery("SELECT sku FROM '" + table + "' WHERE " + where + " ORDER BY 1")) {
          while (found.next()) {
            expected.add(found.getString(1));
          }
        }
        for (Imgest index : List.of(onDoris, embedded)) {
          assertThat(TestRows.drain(index.list(null, where)))
              .as(where)
              .extracting(StoredImage::key)
              .isEqualTo(expected);
          assertThat(index.search(query, 100, new SearchOptions().where(where)))
              .as(where)
              .extracting(Hit::key)
              .containsExactlyInAnyOrderElementsOf(expected);
        }
      }
    }
  }

  @Test
  void aWrongConditionIsRefusedWithItsCause() throws IOException {

    ingestFrom(
            Files.writeString(
                home.resolve("t.csv"), "image,category,price\nimages/house.png,pets,5\n"),
            "--image-column",
            "image")
        .exits(0);

    Map.of(
            "catgory = 'pets'",
            "Did you mean category?",
            "category = pets",
            "single quotes",
            "price < cheap",
            "Give a number",
            "price = NULL",
            "IS NULL",
            "category LIKE '%ets'",
            "only a prefix",
            "category = 'pets",
            "not closed",
            "price < 5; DROP TABLE t",
            "unknown sign at character 10",
            "lower(category) = 'a'",
            "function lower",
            "",
            "expected a column",
            "(".repeat(9999),
            "deep")
        .forEach((where, cause) -> imgest("list", "--where", where).exits(2).says(cause));
    assertThat(
            columns(
                "--where",
                "6 > `PRICE` and category == \"pets\" and image_format = 'png' and image_width >"
                    + " 1"))
        .hasSize(1);
  }
}
