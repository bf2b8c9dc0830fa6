package imgest.cli.ingest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.Imgest;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.StoreInfo;
import imgest.api.StoreStatus;
import imgest.api.VectorSpace;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import imgest.state.RunLog;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Describes a store: its rows, width, index and model, and its latest runs.",
    footer = {"  imgest status --store index", "  imgest status --store index --run last"})
public final class StatusCommand extends BaseCommand {
  @Option(names = "--runs", paramLabel = "N", description = "How many runs to list. Default: 5.")
  private int runs = 5;

  @Option(
      names = "--run",
      paramLabel = "ID",
      description = "Show one run, or the last, with its parameters and failed files.")
  private @Nullable String runId;

  @Mixin private StoreOptions store;

  @Override
  public Integer call() {
    if (runs < 0) {
      throw wrongUsage("Cannot list " + runs + " runs. Give --runs 0 or more.");
    }
    try (Imgest imgest = store.applyTo(builder()).open()) {
      if (runId != null) {
        printRun(imgest.runLog(), runId);
        return ExitCodes.DONE;
      }
      List<ObjectNode> latest = imgest.runLog().recent(runs);
      try {
        printStore(imgest.status(), latest);
      } catch (ImgestException e) {
        // The records may well say why there is no store.
        if (!latest.isEmpty()) {
          print(
              "runs",
              Fields.of("runs", latest),
              RunHistory.table(latest).skip(1).toArray(String[]::new));
          console().flush();
        }
        throw e;
      }
    }
    return ExitCodes.DONE;
  }

  private void printRun(RunLog log, String id) {
    ObjectNode run =
        (id.equals("last") ? log.recent(1).stream().findFirst() : log.find(id))
            .orElseThrow(
                () ->
                    new ImgestException(
                        ErrorCode.STATE_UNAVAILABLE,
                        "There is no record of that run on %s. Check --store and --state-dir."
                            .formatted(log.store())));
    Map<String, Object> fields = new LinkedHashMap<>();
    run.properties().forEach(field -> fields.put(field.getKey(), field.getValue()));
    print("run", fields, RunHistory.details(run));
  }

  private void printStore(StoreStatus status, List<ObjectNode> latest) {
    StoreInfo info = status.info();
    Optional<VectorSpace> space = Optional.ofNullable(info.space());
    Stream<String> lines =
        Stream.of(
            "Store  " + info.location(),
            "Kind   " + info.kind(),
            "Rows   " + status.rows(),
            "Width  " + info.dimension(),
            "Model  "
                + space
                    .map(VectorSpace::describe)
                    .orElse("not recorded: imgest did not create this table"));
    print(
        "status",
        Fields.of(
            "store", info.location(),
            "kind", info.kind(),
            "rows", status.rows(),
            "dimension", info.dimension(),
            "model", space.map(VectorSpace::model).orElse(null),
            "model_dimension", space.map(VectorSpace::dimension).orElse(null),
            "weights", space.map(VectorSpace::weights).orElse(null),
            "preprocessing", space.map(VectorSpace::preprocessing).orElse(null),
            "runs", latest),
        Stream.concat(lines, RunHistory.table(latest)).toArray(String[]::new));
  }
}
