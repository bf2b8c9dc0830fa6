package imgest.transfer;

import static java.util.Objects.requireNonNullElse;

import imgest.api.Cursor;
import imgest.api.Listener;
import imgest.api.Location;
import imgest.api.TransferOptions;
import imgest.api.TransferReport;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Vectors;
import imgest.row.Version;
import imgest.settings.Configuration;
import imgest.state.Journal.Note;
import imgest.state.RunState;
import imgest.store.ItemRows;
import imgest.store.RowReader.Detail;
import imgest.store.WritableStore;
import imgest.transfer.ItemPair.Fate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Sends a source's rows into an open store, item by item. It compares each item with the store's
 * rows first, so it needs no record of how far an earlier attempt came.
 */
final class Transfer {
  private static final int BATCH_ROWS = 500;
  private static final int LONG_TO_INDEX = 10_000;
  private static final int NAMED_IN_WARNINGS = 10;

  /** A vector whose squared length is this close to 1 is stored exactly as it is. */
  private static final double UNIT_TOLERANCE = 1e-4;

  private final RowSource source;
  private final Schema taken;
  private final Schema overwritten;
  private final int modelWidth;
  private final WritableStore target;
  private final RunState state;
  private final TransferOptions options;
  private final Listener listener;
  private final long commitNanos;
  private final boolean startedEmpty;
  private final Map<Fate, Long> counts = new EnumMap<>(Fate.class);
  private final Map<String, Note> unconfirmed = new HashMap<>();
  private long written;
  private long scaled;
  private long unversioned;

  Transfer(
      RowSource source,
      Schema carried,
      int modelWidth,
      WritableStore target,
      RunState state,
      Configuration settings,
      TransferOptions options) {
    this.source = source;
    this.taken = Schema.OWN.with(carried);
    this.overwritten = options.replace() ? carried.without(Version.COLUMNS) : Schema.NONE;
    this.modelWidth = modelWidth;
    this.target = target;
    this.state = state;
    this.options = options;
    this.listener = settings.listener();
    // An embedded store's own interval is shorter, and would cut a load into many small segments.
    this.commitNanos = settings.doris().loadAge().toNanos();
    this.startedEmpty = target.count() == 0;
  }

  TransferReport run() {
    long total = source.count();
    long done = 0;
    boolean stopped = false;
    long committed = System.nanoTime();
    listener.progress(0, total);
    try (Cursor<Row> rows = source.rows()) {
      List<Row> batch = new ArrayList<>();
      for (Row row : rows) {
        if (batch.size() >= BATCH_ROWS && !row.item().equals(batch.get(batch.size() - 1).item())) {
          send(batch);
          done += batch.size();
          batch.clear();
          listener.progress(done, Math.max(done, total));
          stopped = mustStop();
        }
        if (stopped) {
          break;
        }
        if (batch.isEmpty() && System.nanoTime() - committed >= commitNanos) {
          commit();
          committed = System.nanoTime();
        }
        batch.add(row);
      }
      send(batch);
      done += batch.size();
    }
    if (written >= LONG_TO_INDEX) {
      listener.notice("Storing and indexing the last rows");
    }
    commit();
    if (!stopped) {
      listener.progress(done, done);
      target.compact(listener, this::mustStop);
    }
    return report(stopped);
  }

  private boolean mustStop() {
    return options.stopWhen().getAsBoolean() || Thread.currentThread().isInterrupted();
  }

  /** Returns why a vector is not one of a model this wide, whether padded with zeros or not. */
  static Optional<String> defect(float[] vector, int modelWidth) {
    Optional<String> unsound = Vectors.defect(vector, vector.length);
    boolean fits = vector.length >= modelWidth;
    for (int i = modelWidth; i < vector.length; i++) {
      fits &= vector[i] == 0;
    }
    return fits || (unsound.isPresent() && vector.length > modelWidth)
        ? unsound
        : Optional.of(
            "its vector has %s values, and the model gives %s"
                .formatted(vector.length, modelWidth));
  }

  private void send(List<Row> batch) {
    Map<String, List<Row>> items = new LinkedHashMap<>();
    ItemRows.byItem(batch)
        .forEach((item, rows) -> fitted(item, rows).ifPresent(fit -> items.put(item, fit)));
    if (!startedEmpty && !options.replace()) {
      // Most items of a second attempt show themselves unchanged without their vectors being read.
      pairs(items, Detail.COLUMNS)
          .forEach(
              (item, pair) -> {
                Fate fate = pair.fate(false);
                if (fate == Fate.UNCHANGED || fate == Fate.ADDED) {
                  items.remove(item);
                  apply(item, pair, fate);
                }
              });
    }
    pairs(items, Detail.VECTOR)
        .forEach((item, pair) -> apply(item, pair, pair.fate(options.replace())));
  }

  /** Returns an item's rows with unit vectors of the target's width, or reports why it cannot. */
  private Optional<List<Row>> fitted(String item, List<Row> read) {
    List<Row> rows = new ArrayList<>();
    for (Row row : source.completed(read)) {
      Optional<String> defect = defect(row.vector(), modelWidth);
      if (defect.isPresent()) {
        fail(item, defect.get());
        return Optional.empty();
      }
      float[] vector = Arrays.copyOf(row.vector(), target.width());
      if (Math.abs(Vectors.dot(row.vector(), row.vector()) - 1) > UNIT_TOLERANCE) {
        vector = Vectors.normalised(vector);
        scaled++;
      }
      rows.add(new Row(row.key(), vector, row.columns().within(taken)));
    }
    return Optional.of(rows);
  }

  private Map<String, ItemPair> pairs(Map<String, List<Row>> items, Detail detail) {
    List<Row> found = new ArrayList<>();
    if (!startedEmpty && !items.isEmpty()) {
      found.addAll(target.find(items.keySet(), detail));
      items.forEach(
          (item, rows) -> {
            if (rows.stream().anyMatch(row -> Keys.isPart(row.key()))) {
              found.addAll(ItemRows.parts(target, item, detail));
            }
          });
    }
    Map<String, List<Row>> stored = ItemRows.byItem(found);
    Map<String, ItemPair> pairs = new LinkedHashMap<>();
    items.forEach(
        (item, rows) ->
            pairs.put(
                item,
                new ItemPair(
                    rows,
                    stored.getOrDefault(item, List.of()),
                    target.schema(),
                    overwritten,
                    state)));
    return pairs;
  }

  private void apply(String item, ItemPair pair, Fate fate) {
    if (fate == Fate.KEPT) {
      if (counts.merge(fate, 1L, Long::sum) <= NAMED_IN_WARNINGS) {
        listener.warning(
            "The target's rows of %s differ, and may be newer"
                .formatted(Location.OnWeb.shown(item)));
      }
      return;
    }
    List<Row> rows = pair.merged();
    if (fate != Fate.UNCHANGED) {
      Optional<String> refusal = target.firstRefusal(rows);
      if (refusal.isPresent()) {
        fail(item, refusal.get());
        return;
      }
      if (fate == Fate.ADDED || !(pair.isNewer() || pair.holdsTheVectors())) {
        // Withdrawn first, or a kill could leave the note of a newer file on these rows.
        state.recordDeleted(List.of(item));
      }
      target.replace(item, rows);
      written += rows.size();
      unversioned += Version.of(rows.get(0).columns()) == null ? 1 : 0;
    }
    counts.merge(fate, 1L, Long::sum);
    Version version = pair.version();
    // An unchanged item lacks its note if a kill came between the rows and the note.
    if (version != null && (fate != Fate.UNCHANGED || !pair.hasOneVersion())) {
      String hash = requireNonNullElse(rows.get(0).metadata().contentHash(), "");
      unconfirmed.put(item, Note.stored(version, hash, rows));
    }
  }

  private void fail(String item, String reason) {
    counts.merge(Fate.FAILED, 1L, Long::sum);
    listener.failed(Location.OnWeb.shown(item), reason);
  }

  private void commit() {
    target.flush();
    state.recordStored(target.schema(), unconfirmed);
    unconfirmed.clear();
  }

  private TransferReport report(boolean stopped) {
    if (scaled > 0) {
      listener.notice(
          "%s vectors were scaled to length 1, which changes no cosine".formatted(scaled));
    }
    if (unversioned > 0) {
      listener.warning(
          "%s items came without a file's size and time, so `imgest run` embeds their files again unless it has --skip-existing"
              .formatted(unversioned));
    }
    if (count(Fate.KEPT) > 0) {
      listener.warning(
          "%s items were left as the target has them. Add --replace to write over them."
              .formatted(count(Fate.KEPT)));
    }
    return new TransferReport(
        target.info().location(),
        written,
        count(Fate.ADDED),
        count(Fate.REPLACED),
        count(Fate.UNCHANGED),
        count(Fate.KEPT),
        count(Fate.FAILED),
        stopped);
  }

  private long count(Fate fate) {
    return counts.getOrDefault(fate, 0L);
  }
}
