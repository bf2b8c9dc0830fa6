package imgest.workflow;

import static java.util.Objects.requireNonNull;

import imgest.Imgest;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunOrigin;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.api.settings.Wording;
import imgest.catalog.Catalogs;
import imgest.source.FileKinds;
import imgest.source.Locations;
import imgest.source.table.TableFiles;
import imgest.state.RunRecorder;
import imgest.store.doris.DorisAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Embeds the files of a manifest into a table or an embedded store. */
final class IngestOperator implements Operator {
  static final String NAME = "multimodal_ingest";

  private static final String ORIGIN = "workflow";
  private static final String DEFAULT_TABLE = "test_only_image";

  private static final String DEFAULT_DATABASE = "default";
  private static final List<Setting<?>> SETTINGS =
      List.of(
          Setting.MODEL,
          Setting.DEVICE,
          Setting.THREADS,
          Setting.BATCH_SIZE,
          Setting.DIM,
          Setting.MAX_FAILED,
          Setting.FRAME_EVERY,
          Setting.MAX_PAGES,
          Setting.DOCUMENT_TIMEOUT,
          Setting.REVALIDATE,
          Setting.ALLOW_PRIVATE_URLS,
          Setting.URL_CONNECTIONS,
          Setting.URL_TIMEOUT,
          Setting.URL_RETRIES);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Parameter> parameters() {
    Stream<Parameter> place =
        Stream.of(
            Parameter.checked("table_name", IngestOperator::requireTableName),
            Parameter.checked("doris_compute_id", Catalogs::checkedName),
            Parameter.checked("store", IngestOperator::requireAddress));
    return Stream.concat(place, SETTINGS.stream().map(Parameter::of)).toList();
  }

  private static void requireAddress(String store) {
    if (store.toLowerCase(Locale.ROOT).startsWith("doris:")) {
      DorisAddress.parse(store);
    }
  }

  private static void requireTableName(String value) {
    if (!value.matches("([^./\\\\]+\\.)?[^./\\\\]+")) {
      throw ImgestException.invalid(
          "Cannot use that table_name. Write TABLE or DATABASE.TABLE, and put the catalog in"
              + " doris_compute_id.");
    }
  }

  private static Settings settings(StepArguments arguments) {
    return Settings.NONE.completed(SETTINGS, setting -> arguments.text(setting.field()).orElse(""));
  }

  @Override
  public Optional<String> follows() {
    return Optional.of(LoaderOperator.NAME);
  }

  @Override
  public void checkBeforehand(StepArguments arguments, WorkflowHost host) {
    open(arguments, host).close();
  }

  @Override
  public Result run(
      StepArguments arguments, @Nullable Manifest input, Path output, WorkflowHost host) {
    Manifest listing = requireNonNull(input);
    String root = listing.field("data_path").asText();
    List<Location> files = new ArrayList<>();
    listing.forEachPath(path -> files.add(Locations.of(path)));
    Settings inputs =
        Settings.NONE.completed(
            LoaderOperator.SETTINGS, setting -> listing.optionalText(setting.field()).orElse(""));
    RunOptions options =
        new RunOptions(inputs.withText(Setting.MAX_FAILED, "0").with(settings(arguments)))
            .origin(new RunOrigin(ORIGIN, arguments.ofWorkflow()).with(Map.of("data_path", root)))
            .stopWhen(host::isStopping);
    try (Imgest imgest = open(arguments, host)) {
      // An empty listing may be a volume that is not mounted, which only a scan of the root
      // reports.
      RunOptions scan = options.copy();
      listing.optionalText("include").ifPresent(scan::include);
      listing.optionalText("exclude").ifPresent(scan::exclude);
      boolean table = TableFiles.areTables(List.of(Locations.of(root)), options);
      RunReport report =
          files.isEmpty() || table || FileKinds.isOptional(root)
              ? imgest.ingest(List.of(Locations.of(root)), scan)
              : imgest.ingest(List.of(), options.listed(files));
      host.ingested(report);
      if (!report.succeeded()) {
        throw new ImgestException(ErrorCode.STEP_FAILED, String.join("\n", report.problems()));
      }
      String name = imgest.runLog().store();
      // A table's name lacks the login, and a folder's is absolute.
      String store = name.startsWith("doris://") ? store(arguments, host) : name;
      Map<String, Object> summary = report.summary();
      summary.put("failures", report.failures());
      Manifest.write(
          output,
          NAME,
          table
              ? Map.of("store", store, "report", summary, "table", root)
              : Map.of("store", store, "report", summary),
          lines -> listing.forEachPath(path -> lines.accept(Map.of("path", path))));
      long written = report.count(Count.ROWS);
      return new Result(
          Map.of("store", name, "run_id", report.runId(), "rows", written),
          "wrote %s rows to %s".formatted(written, name));
    }
  }

  /** Records belong to a store, which the other steps do not know. */
  @Override
  public void anotherFailed(StepArguments arguments, WorkflowHost host, ImgestException error) {
    try (Imgest imgest = open(arguments, host)) {
      RunRecorder.queued(
              imgest.runLog(), new RunOrigin(ORIGIN, arguments.ofWorkflow()), host.listener())
          .fail(error);
    } catch (ImgestException e) {
      host.listener().warning(e.wordedAs(Wording.FLAGS).getMessage());
    }
  }

  private static Imgest open(StepArguments arguments, WorkflowHost host) {
    return host.builder().store(store(arguments, host)).with(settings(arguments)).open();
  }

  private static String store(StepArguments arguments, WorkflowHost host) {
    Optional<String> store = arguments.text("store");
    Optional<String> catalog = arguments.text("doris_compute_id");
    if (store.isPresent()
        && catalog.isEmpty()
        && arguments.overridden().contains("table_name")
        && !arguments.text("table_name").orElse(DEFAULT_TABLE).equals(DEFAULT_TABLE)) {
      throw ImgestException.invalid(
          "Cannot use table_name with store, which names the whole place. Leave one out.");
    }
    if (store.isPresent() && catalog.isPresent()) {
      boolean storeIsLater = arguments.overridden().contains("store");
      if (storeIsLater == arguments.overridden().contains("doris_compute_id")) {
        throw ImgestException.invalid(
            "Cannot write to both store and doris_compute_id. Leave one empty.");
      }
      return storeIsLater ? store.get() : table(catalog.get(), arguments, host);
    }
    return store
        .or(() -> catalog.map(name -> table(name, arguments, host)))
        .or(
            () ->
                Optional.ofNullable(host.environment().get("IMGEST_STORE"))
                    .filter(value -> !value.isBlank()))
        .orElseGet(() -> table(onlyCatalog(host), arguments, host));
  }

  private static String onlyCatalog(WorkflowHost host) {
    List<String> names = new Catalogs(host.environment()).names();
    if (names.size() != 1) {
      throw ImgestException.invalid(
          "Cannot tell where the rows go. Add --set store=DIR for an embedded store, or "
              + (names.isEmpty()
                  ? "save a Doris connection with `imgest catalog add`."
                  : "set doris_compute_id to one of " + String.join(", ", names) + "."));
    }
    return names.get(0);
  }

  private static String table(String catalog, StepArguments arguments, WorkflowHost host) {
    String database = new Catalogs(host.environment()).get(catalog).database();
    String table = arguments.text("table_name").orElse(DEFAULT_TABLE);
    return table.contains(".")
        ? catalog + "." + table
        : String.join(".", catalog, database.isEmpty() ? DEFAULT_DATABASE : "", table);
  }
}
