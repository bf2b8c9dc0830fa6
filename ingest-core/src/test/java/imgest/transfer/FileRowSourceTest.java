package imgest.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.api.Cursor;
import imgest.api.ImgestException;
import imgest.api.TransferOptions;
import imgest.export.Export;
import imgest.export.ExportTarget;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Version;
import imgest.source.table.DuckDbEntries;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileRowSourceTest {
  private static final Values COLUMNS =
      new Version(5, 1_700_000_000_123L)
          .columns()
          .with(
              new Values(
                  Map.of(
                      "image_width",
                      7,
                      "captured_at",
                      LocalDateTime.of(2024, 3, 31, 2, 30),
                      "sku",
                      "007",
                      "note",
                      "=1+1, \"or\"\nso",
                      "quoted",
                      "'=x",
                      "stock",
                      -3L,
                      "price",
                      1e-7,
                      "sold",
                      true,
                      "seen",
                      LocalDateTime.of(2020, 1, 2, 3, 4, 5))));
  private static final List<Row> ROWS =
      List.of(
          new Row("-猫;'.jpg", new float[] {0.1f, Float.MIN_VALUE}, COLUMNS),
          new Row("#/a.pdf/#page=1", new float[] {1f / 3, -2}, Values.NONE));

  @TempDir Path folder;

  private static FileRowSource open(Path file) {
    return new FileRowSource(file, ImportFormat.of(file), 2, Schema.NONE, new TransferOptions());
  }

  private static List<Row> read(Path file) {
    List<Row> rows = new ArrayList<>();
    try (Cursor<Row> all = open(file).rows()) {
      all.forEach(rows::add);
    }
    return rows;
  }

  @Test
  void noValueIsRoundedOrShadowedInSilence() throws IOException {
    String start = "{\"embedding\": [1, 0], \"images\": ";
    Path file = folder.resolve("rows.jsonl");
    Files.write(
        file, List.of(start + "\"a\", \"n\": 9007199254740993}", start + "\"b\", \"n\": 1.5}"));
    assertThat(read(file))
        .extracting(row -> row.columns().byName().get("n"))
        .containsExactly("9007199254740993", "1.5");

    Files.write(file, List.of(start + "\"a\", \"name\": \"x\", \"Name\": \"y\"}"));
    assertThatThrownBy(() -> open(file)).hasMessageContainingAll("row 1", "letter case");
  }

  private Path export(String name) {
    Path file = folder.resolve(name);
    try (Export export =
        ExportTarget.of(file, ExportTarget.IfExists.REFUSE)
            .open(2, Schema.STANDARD.with(COLUMNS.schema()))) {
      ROWS.forEach(export::write);
      export.commit();
    }
    return file;
  }

  private Path parquet(String select) throws SQLException {
    Path file = folder.resolve("theirs.parquet");
    try (Connection duck = DuckDbEntries.connect();
        Statement statement = duck.createStatement()) {
      statement.execute("COPY (%s) TO '%s' (COMPRESSION zstd)".formatted(select, file));
    }
    return file;
  }

  @ParameterizedTest
  @ValueSource(strings = {"a[1].parquet", "a=b", "a.jsonl", "a[1].csv", "a.npy"})
  void everyExportComesBackExactly(String name) {
    List<Row> rows = read(export(name));
    assertThat(rows).hasSameSizeAs(ROWS);
    for (int i = 0; i < rows.size(); i++) {
      assertThat(rows.get(i).key()).isEqualTo(ROWS.get(i).key());
      assertThat(rows.get(i).vector()).isEqualTo(ROWS.get(i).vector());
      assertThat(rows.get(i).columns())
          .isEqualTo(name.endsWith("npy") ? Values.NONE : ROWS.get(i).columns());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"images":"b","embedding":[1]} | its vector has 1 values, and the model gives 2
          {"images":"b","embedding":[1,2,3]} | its vector has 3 values
          {"images":"b","embedding":[1,NaN]} | NaN
          {"images":"b","embedding":[1,null]} | NaN
          {"images":"b","embedding":[0,0]} | all zeros
          {"images":"b","embedding":[[1,2]]} | not a list of numbers
          {"images":"a/#t=1","embedding":[1,2]} | is also that of row 1
          {"images":"a","embedding":[1,2]} | other rows are parts
          {"images":"","embedding":[1,2]} | key is empty
          {"path":"b","embedding":[1,2]} | --key-column
          {"images":"b","embedding":[1,2],"file_size":"big"} | file_size, "big", is not a whole number
          {"images":"b","embedding":[1, | Cannot read
          """)
  void aBadRowIsNamed(String line, String cause) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.jsonl"), "{\"images\":\"a/#t=1\",\"embedding\":[1,2,0]}\n" + line);
    assertThatThrownBy(() -> open(file))
        .isInstanceOf(ImgestException.class)
        .hasMessageContaining(cause)
        .message()
        .containsPattern("(row|line) 2");
  }

  @Test
  void partsThatLieApartComeTogether() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.csv"), "images;embedding\na/#t=1;[1 2]\nb;[1 2]\n;\na/#t=2;[1 2]\n");
    assertThat(read(file)).extracting(Row::key).containsExactly("b", "a/#t=1", "a/#t=2");
  }

  @Test
  void otherWritersTypesAreKeptOrNamed() throws SQLException {
    Path file =
        parquet(
            "SELECT 7 images, [1, 2]::DOUBLE[2] embedding, 1.50 price, ['a'] tags, {'x': 1} box");
    assertThat(open(file).unreadableColumns()).containsExactly("tags", "box");
    assertThat(read(file).get(0).key()).isEqualTo("7");
    assertThat(read(file).get(0).columns().byName())
        .isEqualTo(Map.of("price", new BigDecimal("1.5")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.parquet", "a.npy", "a.csv"})
  void aFileThatIsCutShortIsRefused(String name) throws IOException {
    Path file = export(name);
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length - 5));
    assertThatThrownBy(() -> open(file))
        .isInstanceOf(ImgestException.class)
        .hasMessageContaining(name);
  }

  /** DuckDB has handed out many rows before it meets this fault. */
  @Test
  void aFaultFarIntoAFileIsNotTakenForItsEnd() throws IOException {
    StringBuilder text = new StringBuilder("images,embedding\n");
    for (int i = 0; i < 60_000; i++) {
      text.append(i).append(",[1 2]\n");
    }
    Path file =
        Files.writeString(folder.resolve("a.csv"), text.append("x,[1 2],surplus\ny,[1 2]\n"));
    assertThatThrownBy(() -> open(file))
        .isInstanceOf(ImgestException.class)
        .hasMessageContaining("60002");
  }

  @Test
  void duckDbFetchesNoExtension() throws SQLException {
    try (Connection duck = DuckDbEntries.connect();
        Statement statement = duck.createStatement();
        ResultSet on =
            statement.executeQuery(
                "SELECT current_setting('autoinstall_known_extensions') OR"
                    + " current_setting('autoload_known_extensions')")) {
      on.next();
      assertThat(on.getBoolean(1)).isFalse();
    }
  }
}
