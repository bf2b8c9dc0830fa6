package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables as people and programs save them. */
class TableFilesTest extends CliTestBase {
  private static final String CLEAN =
      """
      sku,image,name,price,added
      007,images/house.png,"小屋, 红色",1234.5,2024-05-17
      008,images/red-circle.png,ball,3,2024-02-01
      """;
  private static final Map<String, String> ROWS =
      Map.of(
          "007", "{added=\"2024-05-17\", name=\"小屋, 红色\", price=1234.5, sku=\"007\"}",
          "008", "{added=\"2024-02-01\", name=\"ball\", price=3.0, sku=\"008\"}");

  private Result table(String name, byte[] content, Object... options) throws IOException {
    return ingestFrom(
        Files.write(home.resolve(name), content),
        Stream.concat(
                Stream.of("--image-column", "image", "--id-column", "sku"), Stream.of(options))
            .toArray());
  }

  private Result csv(String text, Object... options) throws IOException {
    return table("t.csv", text.getBytes(UTF_8), options);
  }

  static List<String> savedForms() {
    String semicolons =
        "sku;image;name;price;added\n"
            + "007;images/house.png;小屋, 红色;1.234,5;17.05.2024\n"
            + "008;images/red-circle.png;ball;3;01.02.2024";
    return List.of(
        CLEAN,
        "\uFEFF" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        semicolons,
        "sep=;\n" + semicolons,
        semicolons.replace(';', '\t'),
        "Catalogue, spring\nimage\n,,,,\n" + CLEAN.replace("\n008", "\n\n,,,,\n008"),
        CLEAN.replace("sku,image,name,price", "SKU, Image ,Name,PRICE"),
        CLEAN
            .replace("1234.5", "\"1,234.50\"")
            .replace("2024-05-17", "5/17/2024")
            .replace("2024-02-01", "2/1/2024"),
        CLEAN
            .replace("2024-05-17", "2024/5/17")
            .replace("2024-02-01", "2024年2月1日")
            .replace("images/", "images\\"),
        CLEAN.replace("\n008", "\n" + CLEAN.lines().findFirst().orElseThrow() + "\n008"),
        "," + CLEAN.replace("\n0", ",\n1,0"));
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void aCsvAsPeopleSaveItGivesTheRowsOfACleanOne(String text) throws IOException {
    csv(text).exits(0).counts("scanned=2 embedded=2");
    assertThat(columns()).isEqualTo(ROWS);
  }

  @Test
  void otherEncodingsNeedAByteOrderMarkOrTheirName() throws IOException {
    table("t.csv", CLEAN.getBytes("GBK")).exits(2).says("--encoding", "GBK");
    imgest("list").exits(1).says("There is no store");
    table("t.csv", CLEAN.getBytes("GBK"), "--encoding", "gbk").exits(0);
    assertThat(columns()).isEqualTo(ROWS);
    table("t.csv", CLEAN.getBytes("UTF-16")).exits(0).counts("scanned=2 unchanged=2");
  }

  @Test
  void whatCannotBeReadOrIsAmbiguousIsRefusedWithItsCause() throws IOException {
    table("t.xlsx", new byte[9]).exits(2).says("save it as CSV");
    csv(CLEAN.replace("1234.5", "\"1,234\""))
        .exits(2)
        .says("price", "\"1,234\" in line 2", "thousands");
    csv(CLEAN.replace("2024-05-17", "03/04/2024").replace("2024-02-01", ""))
        .exits(2)
        .says("day first");
    csv(CLEAN.replace("price", "File_Size"))
        .exits(2)
        .says("file_size", "imgest fills", "--columns");
    csv(CLEAN.replace("price", "Name")).exits(2).says("two columns named name");
    csv(CLEAN.replace("sku,image", "sku,imgae"))
        .exits(2)
        .says("no column image", "Did you mean imgae?");
    csv(CLEAN.replace("红色\"", "红色")).exits(1).says("quote");
    csv(CLEAN, "--columns", "prize").exits(2).says("Did you mean price?");
    csv("sku;image;stock\n1;images/house.png;1.200\n2;images/house.png;35\n")
        .exits(2)
        .says("\"1.200\"", "thousands");
    csv("").exits(2).says("empty");
    ingestFrom(home.resolve("t.csv")).exits(1).says("--image-column");
    ingest("--id-column", "sku").exits(2).says("--image-column");
    imgest("list").exits(1).says("There is no store");

    csv(CLEAN.replace("price", "file_size"), "--columns", "NAME").exits(0);
    assertThat(columns().get("008")).isEqualTo("{name=\"ball\", sku=\"008\"}");
  }

  @Test
  void codesStayTextAndPlaceholdersAreGaps() throws IOException {
    csv("sku,image,zip,ean,price,ok\n"
            + "A,images/house.png,01067,12345678901234567890,N/A,TRUE\n"
            + "B,images/house.png,10115,1,2,false\n")
        .exits(0);
    assertThat(columns().values())
        .containsExactly(
            "{ean=\"12345678901234567890\", ok=true, sku=\"A\", zip=\"01067\"}",
            "{ean=\"1\", ok=false, price=2, sku=\"B\", zip=\"10115\"}");
  }

  @Test
  void anImagefolderSharesItsRowsWithARunOverItsFiles() throws IOException {
    ingest().exits(0);
    Files.writeString(
        images.resolve("metadata.jsonl"),
        "{\"file_name\": \"house.png\", \"text\": \"房子\", \"n\": 1}\n\n"
            + "{\"file_name\": \"./chessboard.png\", \"n\": 1.5}\n");

    ingestFrom(images.resolve("metadata.jsonl")).exits(0).counts("scanned=2 updated=2");

    assertThat(columns("--where", "n IS NOT NULL"))
        .isEqualTo(
            Map.of("images/house.png", "{n=1.0, text=\"房子\"}", "images/chessboard.png", "{n=1.5}"));
    run().exits(0).counts("scanned=12 unchanged=12 skipped=1");
  }

  @Test
  void aFolderOfParquetPartsMayHoldStructsOfBytesAndPaths() throws Exception {
    Path parts = home.resolve("parts");
    String bytes =
        "SELECT {bytes: content, path: 'x.png'} AS image FROM read_blob('"
            + images
            + "/red-*') ORDER BY filename";
    Containers.parquet(parts.resolve("kind=red/0.parquet"), bytes, "");
    Containers.parquet(
        parts.resolve("kind=a%20b/1.parquet"),
        "SELECT {bytes: NULL::BLOB, path: unnest(['../../images/house.png', NULL])} AS image, 5 AS"
            + " n",
        "");
    Containers.parquet(parts.resolve("_temporary/2.parquet"), bytes, "");

    ingestFrom(parts, "--image-column", "image")
        .exits(3)
        .counts("scanned=4 embedded=3 failed=1")
        .says("1.parquet/row-2: its image is empty");

    assertThat(columns())
        .isEqualTo(
            Map.of(
                "images/house.png", "{kind=\"a b\", n=5}",
                "parts/kind=red/0.parquet/row-1", "{kind=\"red\"}",
                "parts/kind=red/0.parquet/row-2", "{kind=\"red\"}"));
    ingest("--store", home.resolve("loose")).exits(0);
    assertThat(rows().get(parts + "/kind=red/0.parquet/row-1"))
        .isEqualTo(rows("--store", home.resolve("loose")).get(images + "/red-circle.png"));
  }
}
