package imgest.testkit.doris;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnTypesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          DECIMAL(4,2)           | -1.005                    | -1.01
          DECIMAL(4,2)           | 1e-999999999              | 0.00
          DECIMAL(4,2)           | 99.995                    |
          DATE                   | 2024-02-29 23:59:59       | 2024-02-29
          DATE                   | 2023-02-29                |
          CHAR(2)                | abc                       |
          LARGEINT               | 170141183460469231731687303715884105728 |
          ARRAY<INT>             | [1, x, NULL, "4"]         | [1, null, null, 4]
          ARRAY<STRING>          | [a b,"c,d","\\"e\\"",\\n] | ["a b", "c,d", ""e"", "n"]
          MAP<STRING,STRING>     | {a:"\\"b:c\\""}           |
          ARRAY<CHAR(1)>         | [ab]                      |
          ARRAY<ARRAY<FLOAT>>    | [[0.5],"[1,2]",[]]        | [[0.5], [1, 2], []]
          MAP<STRING,DATE>       | {"a:b":2024-01-02,c:null} | {"a:b":"2024-01-02", "c":null}
          MAP<STRING,INT>        | {a:1,b}                   |
          STRUCT<B:INT,a:STRING> | {"b":1,"a":"x"}           | {"b":1, "a":"x"}
          STRUCT<b:INT,a:STRING> | {1,x}                     | {"b":1, "a":"x"}
          STRUCT<b:INT,a:STRING> | {}                        | {"b":null, "a":null}
          STRUCT<b:INT,a:STRING> | {"a":"x","b":1}           |
          STRUCT<b:INT,a:STRING> | {"b":1}                   |
          """)
  void textIsCastOrFiltered(String type, String text, String printed)
      throws SQLException, IOException {
    try (Clients clients = new Clients(ServerKind.APACHE)) {
      clients.sql("CREATE TABLE t (k INT, v " + type + ")" + Clients.TAIL);
      JsonNode reply = clients.load("1\t" + text, "format: csv");
      assertThat(reply.path("NumberFilteredRows").asInt()).isEqualTo(printed == null ? 1 : 0);
      assertThat(clients.sql("SELECT v FROM t"))
          .isEqualTo(printed == null ? List.of() : List.of(printed));
    }
  }

  @Test
  void typesAreLoadedAndDescribed() throws SQLException, IOException {
    try (Clients clients = new Clients(ServerKind.APACHE)) {
      clients.sql(
          "CREATE TABLE t (k LARGEINT, p DECIMAL(12,3), d DATE, m MAP<INT,ARRAY<STRING>>,"
              + " s STRUCT<n:INT,t:DATETIME(3)>)"
              + Clients.TAIL);
      clients.load(
          "{'k':18446744073709551617,'p':1.5,'d':'2024-01-02','m':{'7':['x',null]},'s':'{3,null}'}");

      Map<String, ?> row = clients.doris.rows("d", "t").get(0);
      assertThat(row.get("k")).isEqualTo(new BigInteger("18446744073709551617"));
      assertThat(row.get("p")).isEqualTo(new BigDecimal("1.500"));
      assertThat(row.get("d")).isEqualTo(LocalDate.of(2024, 1, 2));
      assertThat(row.get("m")).isEqualTo(Map.of(7, Arrays.asList("x", null)));
      assertThat(row.get("s")).hasToString("{n=3, t=null}");
      assertThat(clients.sql("SELECT p FROM t WHERE k > 18446744073709551616"))
          .containsExactly("1.500");
      assertThat(clients.sql("SHOW CREATE TABLE t").get(0))
          .contains("decimal(12,3)", "map<int,array<text>>", "struct<n:int,t:datetime(3)>");
      assertThat(
              clients.sql(
                  "SELECT DATA_TYPE, COLUMN_SIZE, DECIMAL_DIGITS FROM information_schema.columns"))
          .startsWith("bigint unsigned|39|null", "decimal|12|3", "date|null|null");
      JsonNode columns = clients.get("/api/d/t/_schema").at("/data/properties");
      assertThat(columns.findValuesAsText("type"))
          .containsExactly("LARGEINT", "DECIMAL64", "DATEV2", "MAP", "STRUCT");
      assertThat(columns.findValuesAsText("scale")).containsExactly("3");

      clients.assertRefused("CREATE TABLE u (k MAP<INT,INT>)" + Clients.TAIL, "non-key column");
      clients.assertRefused("CREATE TABLE u (k DECIMAL(39))" + Clients.TAIL, "(0, 38]");
    }
  }
}
