package imgest.store.doris;

import imgest.api.DorisOptions;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.row.Row;
import imgest.store.ItemRows;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import okhttp3.Headers;
import okhttp3.RequestBody;

/** Sends batches by Stream Load, each to land exactly once. */
final class StreamLoader {
  static final String LABEL_START = "imgest-";

  private static final int ERROR_LOG_LINES = 3;

  /** Waits after "too many versions" start at 16 times the usual. */
  private static final int COMPACTION_HEAD_START = 4;

  private static final int MEMORY_FAULTS_BEFORE_SPLIT = 2;

  /** If a quarter of a batch does not fit in a BE's memory either, its size is not the cause. */
  private static final int MAX_HALVINGS_FOR_MEMORY = 2;

  private final HttpPort http;
  private final QueryPort sql;
  private final Table table;
  private final DorisOptions options;
  private final Retries retries;
  private final PendingLoads pending;
  private final LoadStates states;
  private final LoadFormats formats;

  /** Doris compares labels alone, so one made from content would skip a wanted reload. */
  private final String labelPrefix = LABEL_START + UUID.randomUUID() + "-";

  private long batches;

  private enum Result {
    VISIBLE,
    COMMITTED,
    TOO_BIG
  }

  StreamLoader(DorisClient client, Table table, PendingLoads pending) {
    this.http = client.http();
    this.sql = client.sql();
    this.table = table;
    this.options = client.options;
    this.retries = client.retries;
    this.pending = pending;
    this.states = new LoadStates(http, table.address().database(), retries);
    this.formats = new LoadFormats(table, options.loadFormat(), client.listener);
  }

  /** Returns about how many bytes the row adds to a body. */
  long size(Row row) {
    return formats.forRows(List.of(row)).size(row);
  }

  /** Returns once the rows are committed, and says whether queries already see them. */
  boolean loadRows(List<Row> rows) {
    return load(formats.forRows(rows), rows, 0);
  }

  void loadTombstones(List<Row> rows) {
    load(JsonLines.ofTombstones(table), rows, 0);
  }

  private boolean load(LoadBody format, List<Row> rows, int halvings) {
    if (rows.isEmpty()) {
      return true;
    }
    Load load = new Load(labelPrefix + ++batches, format, rows, halvings);
    pending.add(load.label);
    Result result = retries.run(load::attempt, () -> load.headStart);
    if (result == Result.COMMITTED && !load.becomesVisible()) {
      return false;
    }
    sql.catchUp();
    pending.remove(load.label);
    return result != Result.TOO_BIG || loadHalves(load.format, rows, halvings + 1);
  }

  private boolean loadHalves(LoadBody format, List<Row> rows, int halvings) {
    // The rows of one item stay in one load, so that they land together.
    List<List<Row>> items = List.copyOf(ItemRows.byItem(rows).values());
    int middle = items.subList(0, items.size() / 2).stream().mapToInt(List::size).sum();
    boolean first = load(format, rows.subList(0, middle), halvings);
    boolean second = load(format, rows.subList(middle, rows.size()), halvings);
    return first && second;
  }

  /** One batch. Every attempt has the same label, since an earlier one may have committed. */
  private final class Load {
    private final String label;
    private final List<Row> rows;
    private final int halvings;
    private LoadBody format;
    private RequestBody body;
    private int headStart;
    private int memoryFaults;

    Load(String label, LoadBody format, List<Row> rows, int halvings) {
      this.halvings = halvings;
      this.label = label;
      this.rows = rows;
      this.format = format;
      this.body = format.encode(rows);
    }

    private Headers headers() {
      Headers.Builder all = Headers.of(options.loadHeaders()).newBuilder();
      format.headers().forEach(all::addUnsafeNonAscii);
      all.add("label", label);
      all.add("timeout", String.valueOf(options.loadTimeout().toSeconds()));
      all.add("max_filter_ratio", "0");
      // Older servers refuse new keys in a strict partial update. The rows were checked here.
      all.add("strict_mode", String.valueOf(!table.updatesPartially()));
      if (table.updatesPartially()) {
        all.add("partial_columns", "true");
      }
      return all.build();
    }

    private boolean fallsBackOnJson(String why) {
      Optional<LoadBody> json = formats.insteadOf(format, why);
      json.ifPresent(
          other -> {
            format = other;
            body = other.encode(rows);
          });
      return json.isPresent();
    }

    private LoadReply send() {
      try {
        return LoadReply.of(http.load(table.address(), headers(), body));
      } catch (ImgestException e) {
        // Arrow bodies have crashed backends, and sending one again would take down the next.
        if (body instanceof ArrowStream arrow && arrow.wasSent()) {
          fallsBackOnJson("a BE went silent after an Arrow load");
        }
        throw e;
      }
    }

    Result attempt() {
      headStart = 0;
      LoadReply reply = send();
      return switch (reply.status()) {
        case "Success" -> counted(reply, Result.VISIBLE);
        case "Publish Timeout" ->
            reply.loadedRows() > 0 ? counted(reply, Result.COMMITTED) : Result.COMMITTED;
        case "Label Already Exists" -> earlierAttempt(reply.existingJobStatus());
        default -> failed(reply);
      };
    }

    private Result counted(LoadReply reply, Result result) {
      if (reply.loadedRows() != rows.size()) {
        throw new ImgestException(
            ErrorCode.STORE_REFUSED,
            "Cannot %s: Doris loaded %s of the %s rows sent. Run again to send the rest.%s"
                .formatted(action(), reply.loadedRows(), rows.size(), errorLog(reply)));
      }
      return result;
    }

    private Result earlierAttempt(String status) {
      if (status.equals("PRECOMMITTED")) {
        throw new ImgestException(
            ErrorCode.STORE_REFUSED,
            "Cannot %s: the load %s awaits a two-phase commit, which imgest never asks for. Abort it, and check that no proxy adds two_phase_commit."
                .formatted(action(), label));
      }
      // A load that is still running may yet abort, and must then be sent again.
      if (status.equals("FINISHED") || Set.of("COMMITTED", "VISIBLE").contains(states.of(label))) {
        return Result.COMMITTED;
      }
      throw new ImgestException(
          ErrorCode.STORE_UNAVAILABLE,
          "Cannot %s yet: an earlier attempt, %s, has not committed. Run again once it has ended."
              .formatted(action(), label));
    }

    private Result failed(LoadReply reply) {
      String message = ServerMessage.tidy(http.scrub(reply.message()));
      memoryFaults += ServerMessage.isOutOfMemory(message) ? 1 : 0;
      // Both come only once the BE has taken the label, so no earlier attempt is under way.
      boolean tooBig =
          ServerMessage.isTooBig(message)
              || (ServerMessage.isOutOfMemory(message)
                  && memoryFaults >= MEMORY_FAULTS_BEFORE_SPLIT
                  && halvings < MAX_HALVINGS_FOR_MEMORY);
      if (tooBig && ItemRows.byItem(rows).size() > 1 && reply.status().equals("Fail")) {
        return Result.TOO_BIG;
      }
      if (ServerMessage.isAboutArrow(message)
          && fallsBackOnJson("Doris said \"" + message + "\"")) {
        return attempt();
      }
      headStart = ServerMessage.isTooManyVersions(message) ? COMPACTION_HEAD_START : 0;
      if (reply.hasPassingCode() || !reply.isFromDoris()) {
        throw new ImgestException(
            reply.hasPassingCode() ? ErrorCode.STORE_UNAVAILABLE : ErrorCode.STORE_REFUSED,
            "Cannot %s: %s answered \"%s\". Check that this is Doris's HTTP port, and any proxy before it."
                .formatted(action(), reply.http().server(), message));
      }
      throw ServerMessage.failure(action(), message, errorLog(reply));
    }

    /** A committed load counts as done, but the next plan sees only what is visible. */
    boolean becomesVisible() {
      try {
        return states.awaitEnd(label).equals("VISIBLE");
      } catch (ImgestException e) {
        return false;
      }
    }

    private String errorLog(LoadReply reply) {
      return http.errorLog(reply.http(), reply.errorUrl()).stream()
          .flatMap(String::lines)
          .filter(line -> !line.isBlank())
          .limit(ERROR_LOG_LINES)
          .map(line -> "\n  " + ServerMessage.tidy(http.scrub(line)))
          .collect(Collectors.joining());
    }

    private String action() {
      return "load into " + table.address().name();
    }
  }
}
