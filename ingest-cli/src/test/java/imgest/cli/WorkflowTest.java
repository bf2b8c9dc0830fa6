package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.sql.Result;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Running workflows: whole, step by step, as Argo would, and as the DataBuilder guide says. */
class WorkflowTest extends DorisTestBase {
  private static final Path PRESET = PROJECT.resolve("workflows/image-ingest.yaml");

  private Path exports;

  @BeforeEach
  void tinyModel() {
    exports = home.resolve("out");
    environment.put("IMGEST_MODEL", TEXT_MODEL);
  }

  private Result workflow(Object... options) {
    Stream<Object> usual =
        Stream.of(
            "workflow",
            "run",
            PRESET,
            "--json",
            "--set",
            "data_path=" + images,
            "--set",
            "export_path=" + exports);
    return imgest(Stream.concat(usual, Stream.of(options)).toArray());
  }

  private Result local(Object... options) {
    return workflow(
        Stream.concat(Stream.of("--set", "store=" + home.resolve("index")), Stream.of(options))
            .toArray());
  }

  private void addCatalog(String name) {
    imgest(
            "catalog",
            "add",
            name,
            "--user",
            "ingest",
            "--query",
            "127.0.0.1:" + doris.queryPort(),
            "--http",
            "127.0.0.1:" + doris.feHttpPort())
        .exits(0);
  }

  @Test
  void theTemplateRunsWithNoServerAndEachRunExportsTheFoldersRows() throws IOException {
    for (String counts : List.of("scanned=12 embedded=12", "scanned=12 unchanged=12")) {
      Result result = local().exits(0).counts(counts);
      Path folder = exports.resolve(result.json("summary").get(0).get("run_id").asText());
      assertThat(result.json("step").get(2).get("rows").asInt()).isEqualTo(EXAMPLES);
      assertThat(folder)
          .isDirectoryContaining("glob:**.parquet")
          .isDirectoryContaining("glob:**_report.json");
    }
    Path file = home.resolve("rows.jsonl");
    local("--set", "export_path=" + file, "--set", "include=*.jpg").exits(0);
    Map<String, float[]> stored = rows("--store", home.resolve("index"));
    assertThat(Files.readAllLines(file)).hasSize(5);
    for (String line : Files.readAllLines(file)) {
      JsonNode row = new ObjectMapper().readTree(line);
      assertThat(vector(row)).hasSize(4096).isEqualTo(stored.get(row.get("images").asText()));
    }
    assertThat(local("--set", "export_path=" + file).exits(1).says("already exists").out())
        .isEmpty();
  }

  @Test
  void theStepSucceedsWithinMaxFailedAndARetryDoesNotSlipThrough() throws IOException {
    Files.writeString(images.resolve("bad.png"), "not a picture");
    local()
        .exits(1)
        .says("1 of the 13 files failed", "max_failed")
        .counts("scanned=13 embedded=12 failed=1");
    local().exits(1).says("1 in earlier runs", "Failed before: " + images + "/bad.png");
    local("--set", "max_failed=5%").exits(1);
    assertThat(exports).doesNotExist();
    local("--set", "max_failed=1").exits(0);
    local("--set", "max_failed=10%").exits(0);
  }

  @Test
  void anEmptyFolderIsFineUnlessItHadRows() throws IOException {
    Path full = Files.move(images, home.resolve("full"));
    local().exits(1).says("Cannot scan");
    assertThat(imgest("status", "--store", home.resolve("index"), "--run", "last").out())
        .contains("workflow", "failed", "Cannot scan", "export_path");
    Files.createDirectory(images);
    local().exits(0).counts("");
    Files.move(full, images, StandardCopyOption.REPLACE_EXISTING);
    local().exits(0);
    Files.move(images, full);
    Files.createDirectory(images);
    local().exits(1).says("volume is mounted");
  }

  @Test
  void theOnlyCatalogIsTheDefaultAndFlagsWinOverTheFile() {
    start(ServerKind.APACHE);
    workflow().exits(2).says("--set store=DIR", "catalog add");
    addCatalog("one");
    workflow("--dim", 128).exits(0);
    assertThat(doris.rows("default", "test_only_image"))
        .hasSize(EXAMPLES)
        .allMatch(row -> ((float[]) row.get("embedding")).length == 128);
    addCatalog("two");
    workflow().exits(2).says("one of one, two");
    workflow("--set", "doris_compute_id=two", "--set", "table_name=db.t").exits(0);
    assertThat(doris.rows("db", "t")).hasSize(EXAMPLES);
    local("--set", "doris_compute_id=two").exits(2).says("both");
    local("--set", "thread=2").exits(2).says("Did you mean threads?");
    imgest("workflow", "run", PRESET).exits(2).says("--set data_path=... --set export_path=...");
  }

  @Test
  void aStepTakesOnlyTheManifestOfTheOneBefore() throws IOException {
    Path listing = home.resolve("files.jsonl");
    imgest(
            "workflow",
            "step",
            "file_metadata_loader",
            "--set",
            "data_path=" + images,
            "--output",
            listing)
        .exits(0);
    Function<Path, Result> ingest =
        manifest ->
            imgest(
                "workflow",
                "step",
                "multimodal_ingest",
                "--json",
                "--store",
                home.resolve("index"),
                "--input",
                manifest);
    imgest("workflow", "step", "multimodal_ingest").exits(2).says("--input");
    imgest(
            "workflow",
            "step",
            "data_exporter",
            "--set",
            "export_path=" + exports,
            "--input",
            listing)
        .exits(2)
        .says("it is from file_metadata_loader");
    ingest.apply(PRESET).exits(2).says("not JSON");

    List<String> firstThree = Files.readAllLines(listing).subList(0, 4);
    Files.writeString(listing, "\uFEFF" + String.join("\r\n\r\n", firstThree));
    ingest.apply(listing).exits(0).counts("scanned=3 embedded=3");
  }

  @Test
  void argosCommandLinesRunAlsoWhenAStepIsRetried() throws IOException {
    start(ServerKind.BAIDU);
    doris.createReferenceTable("default");
    addCatalog("only");
    JsonNode spec =
        new ObjectMapper()
            .<JsonNode>valueToTree(
                new org.yaml.snakeyaml.Yaml()
                    .load(Files.readString(PROJECT.resolve("workflows/argo-image-ingest.yaml"))))
            .get("spec");
    Map<String, JsonNode> templates =
        spec.get("templates")
            .valueStream()
            .collect(Collectors.toMap(each -> each.get("name").asText(), each -> each));
    Files.move(images, home.resolve("image_data"));
    Result last = null;
    for (String step :
        templates.get(spec.get("entrypoint").asText()).get("steps").findValuesAsText("template")) {
      JsonNode container = templates.get(step).get("container");
      List<String> words = new ArrayList<>();
      Stream.of("command", "args")
          .forEach(key -> container.get(key).forEach(word -> words.add(word.asText())));
      for (JsonNode parameter : spec.at("/arguments/parameters")) {
        words.replaceAll(
            word ->
                word.replace(
                    "{{workflow.parameters." + parameter.get("name").asText() + "}}",
                    parameter.get("value").asText()));
      }
      for (String mount : container.findValuesAsText("mountPath")) {
        words.replaceAll(word -> word.replace("=" + mount, "=" + home + mount));
      }
      assertThat(words)
          .startsWith("imgest")
          .noneMatch(
              word -> word.contains("{{") || (word.contains("=/") && !word.contains("=" + home)));
      imgest(words.subList(1, words.size()).toArray()).exits(0);
      last = imgest(words.subList(1, words.size()).toArray()).exits(0);
    }
    assertThat(doris.rows("default", "test_only_image")).hasSize(EXAMPLES);
    assertThat(last.out()).contains("exported 12 rows to " + home.resolve("output_image"));
  }

  @Test
  void theDataBuilderGuideWorksAsWritten() throws Exception {
    start(ServerKind.BAIDU);
    doris.execute("CREATE DATABASE `default`");
    Path volume = Files.createDirectories(home.resolve("Volumes"));
    Files.move(images, volume.resolve("image_data"));
    environment.put(
        "PATH", Child.launcher(this).getParent() + File.pathSeparator + System.getenv("PATH"));
    Matcher block =
        Pattern.compile("(?s)```(sh|sql)\n(.*?)```")
            .matcher(Files.readString(PROJECT.resolve("docs/databuilder.md")));
    StringBuilder script = new StringBuilder();
    try (Connection sql =
        DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + doris.queryPort(), "root", "")) {
      List<String> previews = new ArrayList<>();
      while (block.find()) {
        if (block.group(1).equals("sh")) {
          script.append(block.group(2));
        } else if (block.group(2).startsWith("CREATE")) {
          sql.createStatement().execute(block.group(2));
        } else {
          previews.add(block.group(2));
        }
      }
      String output =
          Child.ofCommand(
                  this,
                  List.of(
                      "sh",
                      "-ec",
                      script
                          .toString()
                          .replace("/Volumes", volume.toString())
                          .replace("FE:9030", "127.0.0.1:" + doris.queryPort())
                          .replace("FE:8030", "127.0.0.1:" + doris.feHttpPort())))
              .result()
              .exits(0)
              .out();

      assertThat(output)
          .contains(
              "12 embedded",
              "exported 12 rows",
              "1.0000\t" + volume.resolve("image_data/house.png"));
      for (String query : List.of(previews.get(0), Files.readString(home.resolve("query.sql")))) {
        ResultSet rows = sql.createStatement().executeQuery(query);
        assertThat(rows.next()).isTrue();
        assertThat(rows.getString("images")).startsWith(volume.toString());
      }
    }
  }

  @Test
  void videosAndDocumentsAreListedIngestedAndExported() throws IOException {
    copy(PROJECT.resolve("examples/media"), images.resolve("media"));
    Path file = home.resolve("rows.jsonl");

    local("--set", "media=all", "--set", "frame_every=4", "--set", "export_path=" + file)
        .exits(0)
        .counts("scanned=14 embedded=14");

    assertThat(Files.readAllLines(file))
        .hasSize(EXAMPLES + 6)
        .anyMatch(
            line -> line.contains("report.pdf/#page=2") && line.contains("Circles sold best"));
  }
}
