package imgest.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Archives as people pack them, and as they should not. */
class ArchiveFilesTest extends CliTestBase {
  private static final Charset GBK = Charset.forName("GBK");

  @Test
  void zipNamesInGbkNeedTheirEncodingAndHaveThumbnails() throws Exception {
    Path zip =
        Containers.zip(
            home.resolve("图.zip"),
            GBK,
            "照片\\房子.png",
            images.resolve("house.png"),
            "a.png",
            images.resolve("chessboard.png"),
            "照片\\房子.txt",
            "小屋".getBytes(GBK));

    ingestFrom(zip).exits(1).says("--encoding GBK");
    ingestFrom(zip, "--encoding", "GBK").exits(0);

    assertThat(columns()).isEqualTo(Map.of("图.zip/照片/房子.png", "{txt=\"小屋\"}", "图.zip/a.png", "{}"));
    try (Served server = new Served(this).ready()) {
      assertThat(server.get("/api/thumbnail", "path", zip + "/照片/房子.png").status()).isEqualTo(200);
      assertThat(server.get("/api/thumbnail", "path", zip + "/a.png").status()).isEqualTo(200);
      assertThat(server.get("/api/thumbnail", "path", zip + "/照片/房子.txt").status()).isEqualTo(404);
    }
  }

  @Test
  void oddNamesAndScatteredSidecarsLoseNothing() throws IOException {
    Path house = images.resolve("house.png");
    Path tar =
        Containers.tar(
            home.resolve("a.tgz"),
            "./v.1.txt",
            "one",
            "../../up.png",
            house,
            "/v.2.png",
            house,
            "v.1.png",
            house,
            "v.1.png",
            images.resolve("chessboard.png"),
            "__MACOSX/._v.1.png",
            "junk",
            "bad.jpg",
            "junk",
            "inner.zip",
            "junk",
            "README.txt",
            "read",
            "v.2.txt",
            "two");

    ingestFrom(tar)
        .exits(3)
        .counts("scanned=5 embedded=2 reused=2 skipped=3 failed=1")
        .says("a.tgz/bad.jpg");

    assertThat(columns())
        .isEqualTo(
            Map.of(
                "a.tgz/%2E%2E/%2E%2E/up.png", "{}",
                "a.tgz/v.1.png", "{txt=\"one\"}",
                "a.tgz/v.1.png~2", "{txt=\"one\"}",
                "a.tgz/v.2.png", "{txt=\"two\"}"));
    ingestFrom(tar).exits(0).counts("scanned=5 unchanged=4 known_failed=1");
  }

  @Test
  void aZipThatIsCutAnywhereFailsByName() throws IOException {
    change("a.png");
    Path zip =
        Containers.zip(
            home.resolve("a.zip"),
            UTF_8,
            "a.png",
            images.resolve("a.png"),
            "b.png",
            images.resolve("house.png"));
    byte[] whole = Files.readAllBytes(zip);
    int second = new String(whole, ISO_8859_1).indexOf("PK\3\4", 4);

    for (int length : List.of(second, second + 10, second + 200, whole.length - 10)) {
      Files.write(zip, Arrays.copyOf(whole, length));
      ingestFrom(zip, "--retry-failed").exits(3).says("a.zip: the archive is cut off");
      assertThat(rows()).containsKey(zip + "/a.png");
    }
  }

  @Test
  void aTarWithHolesOrAnotherAfterItIsNotTakenForWhole() throws IOException {
    Path tar =
        Containers.tar(
            home.resolve("a.tar"),
            "a.png",
            images.resolve("house.png"),
            ".b.png",
            images.resolve("chessboard.png"));
    byte[] whole = Files.readAllBytes(tar);
    ingestFrom(tar, "--hidden").exits(0).counts("scanned=2 embedded=2");
    ingestFrom(tar, "--prune").exits(0).counts("scanned=1 unchanged=1 skipped=1");

    Files.write(tar, whole, StandardOpenOption.APPEND);
    ingestFrom(tar).exits(3).says("more follows its end mark");
    Files.write(tar, new byte[whole.length]);
    ingestFrom(tar, "--prune").exits(1).says("holds no picture");
    assertThat(rows()).hasSize(2);
  }

  @Test
  void aLooseFileKeepsItsValuesInAColumnThatSidecarsFillToo() throws IOException {
    ingestFrom(Files.writeString(images.resolve("metadata.csv"), "file_name,txt\nhouse.png,mine\n"))
        .exits(0);
    Containers.tar(
        images.resolve("a.tar"), "a.png", images.resolve("chessboard.png"), "a.txt", "theirs");
    change("house.png");

    ingest("--media", "archives").exits(0).says("To store the columns of");

    assertThat(columns("--where", "txt IS NOT NULL"))
        .containsOnlyKeys("images/house.png", "images/a.tar/a.png");
  }

  @Test
  void aBombIsRefusedWhetherItsBulkIsAPictureOrNot() throws IOException {
    byte[] zeros = new byte[100 << 20];

    ingestFrom(Containers.zip(home.resolve("a.zip"), UTF_8, "a.bmp", zeros))
        .exits(1)
        .says("a.zip: it expands to over 200 times");
    ingestFrom(Containers.tar(home.resolve("a.tgz"), "a.bin", zeros))
        .exits(1)
        .says("a.tgz: it expands to over 200 times");
  }

  @Test
  void aFolderWithAnArchivesNameIsAFolder() throws IOException {
    Files.move(images.resolve("outdoors"), images.resolve("outdoors.zip"));

    ingest("--media", "all").exits(0).counts("scanned=12 embedded=12");
    Files.delete(images.resolve("outdoors.zip/tree.png"));
    ingest("--media", "all", "--prune").exits(0).counts("scanned=11 unchanged=11 deleted=1");
  }

  @Test
  void aWorkflowTakesArchivesAndTablesAndExportsTheirRows() throws Exception {
    Containers.tar(
        home.resolve("shards/0.tar"), "a.png", images.resolve("house.png"), "a.txt", "a house");
    Files.writeString(home.resolve("t.csv"), "sku,image,price\n007,images/chessboard.png,5\n");
    Path out = home.resolve("out.jsonl");
    Function<String, Result> workflow =
        values ->
            imgest(
                Stream.concat(
                        Stream.of(
                            "workflow", "run", PROJECT.resolve("workflows/image-ingest.yaml")),
                        Stream.concat(
                                Stream.of(values.split(" ")),
                                Stream.of(
                                    "store=" + home.resolve("s"),
                                    "export_path=" + out,
                                    "overwrite=true",
                                    "model=" + TEXT_MODEL,
                                    "dim="))
                            .flatMap(value -> Stream.of("--set", value)))
                    .toArray());

    workflow.apply("media=archives data_path=" + home.resolve("shards")).exits(0);
    assertThat(Files.readAllLines(out))
        .singleElement()
        .asString()
        .contains("0.tar/a.png", "a house");
    workflow.apply("image_column=image id_column=sku data_path=" + home.resolve("t.csv")).exits(0);
    assertThat(Files.readAllLines(out))
        .singleElement()
        .asString()
        .contains("\"007\"", "\"price\":5");
    workflow
        .apply("image_column=imag data_path=" + home.resolve("t.csv"))
        .says("Did you mean image?");
  }
}
