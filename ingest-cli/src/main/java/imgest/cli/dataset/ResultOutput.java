package imgest.cli.dataset;

import imgest.api.StoredImage;
import imgest.cli.command.EnvironmentDefaults;
import imgest.cli.common.Fields;
import imgest.cli.console.Console;
import imgest.export.ResultFile;
import imgest.row.Column;
import imgest.row.Schema;
import imgest.row.Values;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options that send results to a file instead of standard output. IMGEST_EXPORT is for runs,
 * and does not set them.
 */
final class ResultOutput implements EnvironmentDefaults.Ignored {
  private static final List<Column> OF_A_ROW =
      List.of(
          new Column("path", Column.Type.STRING),
          new Column("key", Column.Type.STRING),
          new Column("time", Column.Type.DOUBLE),
          new Column("page", Column.Type.INT));

  @Option(
      names = "--export",
      paramLabel = "FILE",
      description = "Write the results to a .parquet, .jsonl or .csv file.")
  private @Nullable Path path;

  @Option(names = "--overwrite", description = "Replace that file.")
  private boolean overwrite;

  boolean isWanted() {
    return path != null;
  }

  /**
   * Opens the file for results that have these columns, then those that place a row, and then the
   * user's own.
   */
  @Nullable ResultFile open(Schema store, Column... own) {
    Schema fixed = new Schema(Stream.concat(Stream.of(own), OF_A_ROW.stream()).toList());
    return path == null
        ? null
        : new ResultFile(path, fixed.with(renamed(store.without(Schema.OWN), fixed)), overwrite);
  }

  /** A column of the user's may be called label or score too. */
  private static Schema renamed(Schema users, Schema fixed) {
    return new Schema(
        users.columns().stream()
            .map(column -> new Column(nameOf(column.name(), fixed.names()), column.type()))
            .toList());
  }

  private static String nameOf(String users, Collection<String> taken) {
    return taken.stream().anyMatch(users::equalsIgnoreCase) ? "row_" + users : users;
  }

  /** Returns a result's values. Its own are names and values in turn. */
  static Values values(StoredImage row, @Nullable Object... own) {
    Map<String, @Nullable Object> fixed = Fields.of(own);
    fixed.putAll(
        Fields.of(
            "path",
            row.path(),
            "key",
            row.key(),
            "time",
            row.part().time(),
            "page",
            row.part().page()));
    Map<String, Object> values = new LinkedHashMap<>();
    fixed.forEach((name, value) -> values.compute(name, (same, none) -> value));
    row.columns().forEach((name, value) -> values.put(nameOf(name, fixed.keySet()), value));
    return new Values(values);
  }

  void commit(@Nullable ResultFile file, Console console) {
    if (file != null) {
      file.commit();
      console.notice("Exported to " + path);
    }
  }
}
