package imgest.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.api.Location;
import imgest.api.Metadata;
import imgest.export.ExportTarget.IfExists;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String AWKWARD = "/照片/a \"b\",\r\n'c'\\😀.jpg";
  private static final float[] VECTOR = {-1f / 3, Float.MIN_VALUE, -0f};
  private static final LocalDateTime TAKEN = LocalDateTime.of(1969, 5, 17, 9, 30);
  private static final Metadata METADATA =
      new Metadata(5_000_000_000L, 2L, "sha256:ab", 640, 480, "jpeg", TAKEN, "tiny");
  private static final List<Row> ROWS =
      List.of(
          new Row(AWKWARD, VECTOR, Values.of(METADATA)),
          new Row("/plain.png", new float[] {1, 0, 0}, Values.NONE));

  @TempDir Path folder;

  @Test
  void parquetKeepsValuesAndTypes() throws SQLException {
    Path file = export("rows.PARQUET", ROWS);
    assertThat(
            DuckDb.query(
                "SELECT * REPLACE (captured_at::TEXT AS captured_at) FROM read_parquet(%s)", file))
        .containsExactly(
            List.of(
                AWKWARD,
                List.of(VECTOR[0], VECTOR[1], VECTOR[2]),
                5_000_000_000L,
                2L,
                "sha256:ab",
                640,
                480,
                "jpeg",
                "1969-05-17 09:30:00",
                "tiny"),
            Arrays.asList(
                "/plain.png", List.of(1f, 0f, 0f), null, null, null, null, null, null, null, null));
    assertThat(DuckDb.query("DESCRIBE FROM read_parquet(%s)", file))
        .extracting(column -> column.get(0) + " " + column.get(1))
        .startsWith("images VARCHAR", "embedding FLOAT[]", "file_size BIGINT")
        .contains("image_width INTEGER", "captured_at TIMESTAMP");
  }

  @Test
  void partsRollOverAndLoseNoRowAcrossRowGroups() throws IOException, SQLException {
    Path parts = folder.resolve("parts");
    Random random = new Random(1);
    float[] vector = new float[4096];
    try (Export export =
        Export.start(new FolderDestination(parts, IfExists.REFUSE, 40 << 20), 4096, Schema.NONE)) {
      for (int row = 0; row < 3000; row++) {
        for (int i = 0; i < vector.length; i++) {
          vector[i] = random.nextFloat();
        }
        vector[4095] = row;
        export.write(new Row(String.valueOf(row), vector, Values.NONE));
      }
      export.commit();
    }
    assertThat(parts.toFile().list())
        .containsExactlyInAnyOrder("part-00000.parquet", "part-00001.parquet");
    Path all = parts.resolve("*.parquet");
    assertThat(
            DuckDb.query(
                "SELECT count(DISTINCT images) FROM %s WHERE embedding[4096] = images::FLOAT", all))
        .containsExactly(List.of(3000L));
    assertThat(DuckDb.query("SELECT encodings FROM parquet_metadata(%s) WHERE type = 'FLOAT'", all))
        .hasSize(3)
        .allSatisfy(chunk -> assertThat(chunk.toString()).doesNotContain("DICTIONARY"));
  }

  @Test
  void jsonLinesRoundTripAndKeepNulls() throws IOException {
    List<String> lines = Files.readAllLines(export("rows.jsonl", ROWS));
    assertThat(lines).hasSize(2);
    var first = JSON.readTree(lines.get(0));
    assertThat(first.get("images").textValue()).isEqualTo(AWKWARD);
    assertThat(JSON.treeToValue(first.get("embedding"), float[].class)).isEqualTo(VECTOR);
    assertThat(first.get("file_size").longValue()).isEqualTo(5_000_000_000L);
    assertThat(first.get("captured_at").textValue()).isEqualTo("1969-05-17 09:30:00");
    assertThat(lines.get(1))
        .startsWith("{\"images\":\"/plain.png\",\"embedding\":[1.0,0.0,0.0],\"file_size\":null,");
  }

  @Test
  void csvQuotesWhatItMust() throws IOException {
    List<CSVRecord> records = readCsv(export("rows.Csv", ROWS));
    assertThat(records).hasSize(2).allMatch(CSVRecord::isConsistent);
    assertThat(records.get(0).get("images")).isEqualTo(AWKWARD);
    assertThat(JSON.readValue(records.get(0).get("embedding"), float[].class)).isEqualTo(VECTOR);
    assertThat(records.get(0).get("captured_at")).isEqualTo("1969-05-17 09:30:00");
    assertThat(records.get(1).get("file_size")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+1", "-1", "@A1", "\tx", "\rx"})
  void csvNeutralisesFormulasInTextButNotNumbers(String text) throws IOException {
    Metadata metadata = new Metadata(null, -5L, null, null, null, null, null, text);
    CSVRecord record =
        readCsv(export("x.csv", List.of(new Row(text, VECTOR, Values.of(metadata))))).get(0);
    assertThat(record.get("images")).isEqualTo("'" + text);
    assertThat(record.get("embedding_model")).isEqualTo("'" + text);
    assertThat(record.get("file_mtime_ms")).isEqualTo("-5");
  }

  @Test
  void npyIsALittleEndianMatrixWithItsPathsBeside() throws IOException {
    byte[] bytes = Files.readAllBytes(export("rows.v1.npy", ROWS));
    assertThat(new String(bytes, 0, 128, ISO_8859_1))
        .startsWith("\u0093NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3)}")
        .endsWith(" \n");
    float[] values = new float[(bytes.length - 128) / Float.BYTES];
    ByteBuffer.wrap(bytes).position(128).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(values);
    assertThat(values).containsExactly(VECTOR[0], VECTOR[1], VECTOR[2], 1, 0, 0);
    assertThat(JSON.readValue(folder.resolve("rows.v1.paths.json").toFile(), String[].class))
        .containsExactly(AWKWARD, "/plain.png");
  }

  @Test
  void zeroRowsGiveValidFiles() throws IOException, SQLException {
    assertThat(DuckDb.query("SELECT embedding FROM %s", export("x.parquet", List.of()))).isEmpty();
    Path part = export("parts", List.of()).resolve("part-00000.parquet");
    assertThat(DuckDb.query("SELECT embedding FROM %s", part)).isEmpty();
    assertThat(export("x.jsonl", List.of())).isEmptyFile();
    assertThat(export("x.csv", List.of())).content().startsWith("images,embedding,file_size,");
    assertThat(export("x.npy", List.of())).hasSize(128).content(ISO_8859_1).contains("(0, 3)");
    assertThat(folder.resolve("x.paths.json")).hasContent("[]");
  }

  private Path export(String name, List<Row> rows) {
    try (Export export =
        ExportTarget.of(folder.resolve(name), IfExists.REFUSE).open(3, Schema.STANDARD)) {
      rows.forEach(export::write);
      assertThat(export.rows()).isEqualTo(rows.size());
      return ((Location.Local) export.commit()).path();
    }
  }

  private static List<CSVRecord> readCsv(Path file) throws IOException {
    CSVFormat format = CSVFormat.RFC4180.builder().setHeader().get();
    try (CSVParser parser = CSVParser.parse(Files.readString(file), format)) {
      return parser.getRecords();
    }
  }
}
