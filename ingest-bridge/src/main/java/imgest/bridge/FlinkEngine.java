package imgest.bridge;

import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What imgest asks of Flink. */
public interface FlinkEngine {
  /** Starts a session with the catalogs of a {@link DorisCatalogs}, and the functions. */
  void start(Map<String, String> settings, Object catalogs);

  /**
   * Checks a statement, and describes each INSERT in it: the parts of its {@code table}'s name, and
   * unless it lists its columns, the table's {@code columns} and the query's {@code values}.
   */
  List<Map<String, List<String>>> inserts(String statement);

  /**
   * Says whether that statement's job calls one of the functions, and has named no store for them.
   */
  boolean needsFunctions();

  /** Makes the next statement one that embeds: it gets these job parameters, jars and tasks. */
  void embedNext(Map<String, String> parameters, List<String> jars, int parallelism);

  /**
   * Runs a statement, and waits for its job, which it ends once stopped: at a savepoint if it can,
   * and else by cancelling it.
   *
   * @param rows hears each row of a result, after its kind of change: +I, -U, +U or -D
   * @param printed hears the lines of a print sink, or is null to leave them to Flink
   * @return null unless the job was stopped at a savepoint; then its path, or empty if it was not
   *     kept
   */
  @Nullable String execute(
      String statement,
      BiConsumer<String, Map<String, @Nullable Object>> rows,
      @Nullable Consumer<String> printed,
      BooleanSupplier stopped);
}
