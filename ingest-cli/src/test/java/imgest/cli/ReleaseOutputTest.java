package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.cli.console.Console;
import imgest.cli.console.StopSignal;
import imgest.testkit.doris.ServerKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the commands, and compares their JSON and exit codes with those of release 0.1.0. */
class ReleaseOutputTest extends DorisTestBase {
  /** Every parameter of the operators of the template, each with a value that it takes. */
  private static final List<String> INGEST_PARAMETERS =
      List.of(
          "data_path=photos",
          "include=*.png",
          "exclude=*.jpg",
          "doris_compute_id=prod",
          "table_name=demo.images",
          "store=index",
          "model=dinov2-small",
          "device=cpu",
          "threads=1",
          "batch_size=2",
          "dim=512",
          "max_failed=1%",
          "export_path=rows.csv",
          "overwrite=true");

  private static final String SYNC_WORKFLOW =
      """
      format: 1
      steps:
        - operator: iceberg_to_doris
          parameters:
            catalog: lake
            iceberg_namespace: db
            iceberg_table: events
            doris_fenodes: 127.0.0.1:8030
            doris_query_port: 9030
            doris_user: ingest
            doris_catalog: prod
            doris_db: demo
            doris_table: events
            columns: id,day
            biz_date: 2024-05-17
            date_column: day
            incremental: true
            state_dir: state
            master: local[1]
            conf: spark.ui.enabled=false
      """;

  private final JsonFields fields = new JsonFields();

  @BeforeEach
  void picturesWithACopyAndADamagedOne() throws IOException {
    images = home.resolve("outdoors");
    copy(Release.FOLDER.resolve("images/outdoors"), images);
    Files.copy(images.resolve("tree.png"), images.resolve("copy.png"));
    // A worker leaves fresh files to a later run.
    Release.restoreTimes(images);
    environment.put("IMGEST_MODEL", TEXT_MODEL);
    environment.put("IMGEST_STORE", home.resolve("store").toString());
  }

  @Test
  void commandsOnAStore() throws IOException {
    Path tree = images.resolve("tree.png");
    note("run --dry-run", images);
    Path exported = home.resolve("run.jsonl");
    noteAs("with a new failure", "run", images, "--export", exported, "--batch-size", 2);
    fields.addLines("export file", Files.readString(exported));
    fields.add(
        "run report: $", new ObjectMapper().readTree(home.resolve("run.report.json").toFile()));
    note("status --run", "last");
    noteAs("with a known failure", "run", images);
    note("status --run", "last");
    note("status");
    note("search", "a tree");
    note("search --image", tree);
    note("embed", "a tree");
    note("embed --image", tree);
    note("list");
    note("duplicates");
    note("export", home.resolve("rows.parquet"));
    note("doctor");
    note("models");
    note("compare", images, "--limit", 2, "--engine", "onnx", "--precision", "fp32");
    note("move", tree, images.resolve("oak.png"));
    note("remove", images.resolve("oak.png"));
    noteAs("with wrong usage", "run", images, "--threads", "many");
    noteAs("with a missing root", "run", home.resolve("absent"));
    Files.move(home.resolve("store"), home.resolve("elsewhere"));
    noteAs("with records but no store", "status");

    fields.assertKeeps("json-store");
  }

  @Test
  void theWorker() throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Console console =
        new Console(InputStream.nullInputStream(), out, OutputStream.nullOutputStream(), false);
    StopSignal stop = new StopSignal();
    String[] words = {"serve", "--json", "--port=0", "--watch=" + images, "--settle=0.2"};
    FutureTask<Integer> serve =
        new FutureTask<>(() -> Cli.execute(words, environment, console, stop));
    new Thread(serve).start();
    try {
      eventually(() -> serve.isDone() || out.toString(UTF_8).contains("run_id"));
    } finally {
      stop.raiseAndWait(Duration.ZERO);
    }
    fields.add("serve: exits with %s when stopped".formatted(serve.get()));
    fields.addLines("serve", out.toString(UTF_8));

    fields.assertKeeps("json-worker");
  }

  @Test
  void commandsOnDoris() throws IOException {
    start(ServerKind.APACHE);
    environment.put("IMGEST_STORE", store);
    load().exits(3);
    note("status");
    note("search", "a tree");
    note("search --print-sql", "a tree");
    note("ddl", "--dim", 32);
    note(
        "catalog add",
        "prod",
        "--query=127.0.0.1:" + doris.queryPort(),
        "--http=127.0.0.1:" + doris.feHttpPort(),
        "--be=127.0.0.1:" + doris.beHttpPort(),
        "--user=ingest");
    note("catalog edit", "prod", "--database", "default");
    note("catalog test", "prod");
    note("catalog sync", "prod");
    note("catalog list");
    for (String subject : List.of("prod", "prod.default", "prod.default.t")) {
      note("catalog show", subject);
    }
    note("catalog remove", "prod");

    fields.assertKeeps("json-doris");
  }

  @Test
  void workflows() throws IOException {
    Path file = home.resolve("workflow.yaml");
    note("workflow init", file);
    for (String parameter : INGEST_PARAMETERS) {
      noteAs("with " + parameter, "workflow check", file, "--set", parameter);
    }
    noteAs("with an unknown parameter", "workflow check", file, "--set", "colour=red");
    note("workflow check", Files.writeString(home.resolve("sync.yaml"), SYNC_WORKFLOW));

    Map<String, String> set =
        Map.of(
            "file_metadata_loader", "--set=data_path=" + images,
            "multimodal_ingest", "--set=max_failed=1",
            "data_exporter", "--set=export_path=" + home.resolve("out"));
    note("workflow run", Stream.concat(Stream.of(file), set.values().stream()).toArray());
    Stream<String> input = Stream.of();
    for (String operator : List.of("file_metadata_loader", "multimodal_ingest", "data_exporter")) {
      Path manifest = home.resolve(operator + ".jsonl");
      note(
          "workflow step " + operator,
          Stream.concat(Stream.of(set.get(operator), "--output=" + manifest), input).toArray());
      fields.addLines("manifest of " + operator, Files.readString(manifest));
      input = Stream.of("--input=" + manifest);
    }
    noteAs(
        "with too many failed files",
        "workflow run",
        file,
        set.get("file_metadata_loader"),
        set.get("data_exporter"));

    fields.assertKeeps("json-workflows");
  }

  private void note(String command, Object... arguments) throws IOException {
    noteAs("as usual", command, arguments);
  }

  /** Runs a command with --json, and notes its fields and its exit code in that situation. */
  private void noteAs(String situation, String command, Object... arguments) throws IOException {
    Result result =
        imgest(
            Stream.<Object[]>of(command.split(" "), arguments, new Object[] {"--json"})
                .flatMap(Stream::of)
                .toArray());
    fields.add("%s: exits with %s %s".formatted(command, result.exitCode(), situation));
    fields.addLines(command, result.out());
  }
}
