package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest extends CliTestBase {
  @Test
  void everyCommandsHelpHasExamples() {
    for (String command :
        List.of(
            "run",
            "search",
            "export",
            "copy",
            "import",
            "embed",
            "list",
            "status",
            "models",
            "doctor",
            "ddl",
            "catalog",
            "duplicates",
            "move",
            "remove",
            "compare")) {
      assertThat(imgest("--help").exits(0).out()).contains("  " + command + " ");
      assertThat(imgest(command, "--help").exits(0).out())
          .contains("Examples:", "  imgest " + command);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run | Name a folder
          serch cat | search
          run . --stor x | --store
          run . --engine pytorch --precision int8 | only onednn and onnx
          run . --engine onnx --precision bf16 | only pytorch
          run . --dim 0 | 1 to 32768
          run . --shard 4/4 | 0/4 to 3/4
          run . --reembed --skip-existing | contradict
          run . --include [a | glob
          run . --path-map nothing | LOCAL=STORED
          run . --store a.b.c | ./a.b.c
          run . --store mysql://h/db | doris://
          status --store doris://h/db | doris://user@host:9030/database/table
          status --store doris://h:99999/db/t | HOST:PORT
          search | either a text or --image
          search cat --image x.png | either a text or --image
          """)
  void wrongUsageExitsWithTwoAndTheRemedy(String line, String remedy) {
    imgest((Object[]) line.split(" ")).exits(2).says(remedy);
  }

  @Test
  void aPasswordOnTheCommandLineIsNeverRepeated() {
    String address = "root:s3/cr@et@127.0.0.1/db/t";
    for (String line :
        List.of(
            "status --store doris://" + address,
            "status --stroe doris://" + address,
            "status --store doris:/" + address,
            "status --store " + address,
            "status doris://" + address,
            "run . doris://" + address,
            "status --password s3",
            "status --password=s3",
            "status -ps3")) {
      assertThat(imgest((Object[]) line.split(" ")).exits(2).err())
          .as(line)
          .doesNotContain("s3", "cr@et");
    }
  }

  @Test
  void onlyARunWithWorkCreatesAStore() throws IOException {
    Path store = home.resolve("store");
    for (String command :
        List.of("status", "list", "search cat", "export " + home.resolve("x.csv"))) {
      imgest((Object[]) (command + " --store " + store).split(" "))
          .exits(1)
          .says("no store at " + store, "imgest run");
    }
    ingest("--store", store, "--dry-run").exits(0);
    ingest("--store", store, "--dim", 8).exits(2).says("32 or more");
    run("--store", store).exits(1).says("HF_HUB_OFFLINE");
    imgest("run", Files.createDirectory(home.resolve("empty")), "--store", store, "--json")
        .exits(0)
        .counts("");
    assertThat(store).doesNotExist();
  }

  @Test
  void aFlagBeatsAVariableWhichBeatsTheDefault() {
    ingest().exits(0);
    assertThat(imgest("status").out()).contains(home.toString(), "imgest/store");
    environment.put("IMGEST_STORE", home.resolve("${variable}").toString());
    imgest("status").exits(1).says("${variable}");
    imgest("status", "--store", home.resolve("flag")).exits(1).says("flag");
    environment.put("IMGEST_STORE", "");
    environment.put("IMGEST_JSON", "1");
    assertThat(imgest("status").exits(0).json("status")).hasSize(1);
  }

  @Test
  void noFileSucceedingFailsTheRun() throws IOException {
    images = Files.createDirectory(home.resolve("bad"));
    Files.createFile(images.resolve("empty.jpg"));
    Files.createSymbolicLink(images.resolve("dangling.jpg"), home.resolve("nowhere"));
    ingest()
        .exits(1)
        .counts("scanned=2 failed=2")
        .says("the file is empty", "no such file", "No file could be ingested");
    run().exits(1).counts("scanned=2 known_failed=2");
  }

  @Test
  void anExportReplacesAFileOnlyWhenToldTo() throws IOException {
    Path file = Files.writeString(home.resolve("rows.parquet"), "mine");
    ingest("--export", file).exits(1).says("--overwrite");
    assertThat(file).hasContent("mine");
    ingest("--export", file, "--overwrite").exits(0).counts("scanned=12 embedded=12");
    assertThat(Files.readAllBytes(file)).startsWith("PAR1".getBytes(UTF_8));

    run("--export", home.resolve("runs")).exits(0);
    run("--export", home.resolve("runs")).exits(0);
    assertThat(home.resolve("runs").toFile().listFiles())
        .hasSize(2)
        .allMatch(run -> new File(run, "_report.json").exists());
  }

  @Test
  void embedNeedsNoStoreAndTakesTextLiterally() {
    List<JsonNode> lines =
        imgest("embed", "@home", "${user.home}", "--model", TEXT_MODEL, "--dim", 40, "--json")
            .exits(0)
            .json("vector");
    assertThat(lines)
        .extracting(line -> line.get("text").asText())
        .containsExactly("@home", "${user.home}");
    assertThat(vector(lines.get(0))).hasSize(40);
    imgest("embed", "--image", home.resolve("none.png"), "--model", TEXT_MODEL)
        .exits(1)
        .says("none.png", "no such file");
  }

  @Test
  void modelsListsTheDefaultWithoutTheHub() {
    assertThat(imgest("models", "--json").exits(0).json("model"))
        .filteredOn(model -> model.get("default").asBoolean())
        .singleElement()
        .matches(model -> model.get("reads_text").asBoolean() && !model.get("cached").asBoolean());
  }

  @ParameterizedTest
  @ValueSource(strings = {"x.parquet", "x.jsonl", "x.csv", "x.npy", "x"})
  void aFirstRunOnAnEmptyFolderStillExports(String name) throws IOException {
    images = Files.createDirectory(home.resolve("inbox"));
    ingest("--export", home.resolve(name)).exits(0);
    assertThat(home.resolve(name)).exists();
    run("--model", "typo").exits(1).says("Cannot find the model typo");
  }

  @Test
  void aDamagedStoreIsNotExported() throws IOException {
    Path index = home.resolve("s/imgest-index");
    environment.put("IMGEST_STORE", home.resolve("s").toString());
    ingest().exits(0);
    Path segment = index.resolve("_0.cfs");
    byte[] bytes = Files.readAllBytes(segment);
    bytes[bytes.length - 200] ^= 1;
    Files.write(segment, bytes);
    imgest("export", home.resolve("x.csv")).exits(1).says("damaged");
    Files.delete(index.resolve("store.json"));
    imgest("status").exits(1).says("damaged", "store.json");
  }
}
