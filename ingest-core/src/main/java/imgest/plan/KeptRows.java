package imgest.plan;

import imgest.api.Cursor;
import imgest.api.RunReport.Count;
import imgest.row.KeyRange;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a prune leaves alone, because they hold values in the user's own columns and their
 * file may only have been renamed. A renamed file's new row lacks those values.
 *
 * <p>The values are not copied to the new row. Equal content does not prove a rename, and a guess
 * would give one product's price to another that shows the same placeholder.
 */
final class KeptRows {
  private static final int BATCH = 1000;
  private static final int NAMED_IN_WARNINGS = 10;

  private final RunContext run;
  private final Map<String, Kept> kept = new TreeMap<>();
  private List<String> columns = List.of();

  /**
   * Why a row is kept.
   *
   * @param plan what a dry run prints for it
   */
  private record Kept(String plan, String reason) {}

  /** A row without a file, and with values of the user's. Its content hash may be unknown. */
  private record Orphan(String path, @Nullable String hash, Map<String, String> values) {}

  /**
   * The other rows that have the same content as an orphan.
   *
   * @param complete whether the content of each other row is known
   */
  private record Copies(Map<String, List<String>> pathsByHash, boolean complete) {}

  KeptRows(RunContext run) {
    this.run = run;
  }

  /** Picks the rows to keep from those whose file is gone, and returns the others. */
  PathSet takeFrom(PathSet gone, RowReader store) {
    columns = store.usersColumns();
    if (columns.isEmpty()) {
      return gone;
    }
    List<String> paths = StreamSupport.stream(gone.paths().spliterator(), false).toList();
    List<Orphan> orphans = orphans(paths, store);
    if (!orphans.isEmpty()) {
      judge(orphans, copies(orphans, new HashSet<>(paths), store), store);
    }
    return PathSet.of(paths.stream().filter(path -> !kept.containsKey(path)).toList());
  }

  private List<Orphan> orphans(List<String> paths, RowReader store) {
    List<Orphan> orphans = new ArrayList<>();
    Schema schema = store.schema();
    for (int from = 0; from < paths.size(); from += BATCH) {
      List<String> batch = paths.subList(from, Math.min(paths.size(), from + BATCH));
      Map<String, Map<String, String>> values = valuesByItem(batch, store);
      ItemRows.find(store, values.keySet(), Detail.VECTOR)
          .forEach(
              (item, rows) ->
                  orphans.add(
                      new Orphan(
                          item,
                          run.state().hashOf(schema, ItemRows.distinct(rows)),
                          values.getOrDefault(item, Map.of()))));
    }
    return orphans;
  }

  /** Returns the user's values in the rows of those items that have any, by column and part. */
  private static Map<String, Map<String, String>> valuesByItem(
      List<String> items, RowReader store) {
    List<String> keys =
        ItemRows.find(store, items, Detail.VERSION).values().stream()
            .flatMap(List::stream)
            .map(Row::key)
            .toList();
    Map<String, Map<String, String>> byItem = new HashMap<>();
    store
        .usersValues(keys)
        .forEach(
            (key, values) -> {
              String item = Keys.itemOf(key);
              values.forEach(
                  (column, value) ->
                      byItem
                          .computeIfAbsent(item, none -> new HashMap<>())
                          .put(column + key.substring(item.length()), value));
            });
    return byItem;
  }

  /** Lists the whole store, since a file may have moved to a folder that this run did not scan. */
  private Copies copies(List<Orphan> orphans, Set<String> gone, RowReader store) {
    Map<String, List<String>> pathsByHash = new HashMap<>();
    for (Orphan orphan : orphans) {
      if (orphan.hash() != null) {
        pathsByHash.put(orphan.hash(), new ArrayList<>());
      }
    }
    boolean complete = true;
    try (Cursor<Row> rows = store.scan(KeyRange.ALL, Detail.COLUMNS)) {
      for (Row row : rows) {
        if (gone.contains(row.item())) {
          continue;
        }
        String hash = run.state().likelyHashOf(row);
        complete &= hash != null;
        List<String> same = pathsByHash.get(hash);
        if (same != null) {
          same.add(row.item());
        }
      }
    }
    return new Copies(pathsByHash, complete);
  }

  private void judge(List<Orphan> orphans, Copies copies, RowReader store) {
    Map<String, Map<String, String>> values =
        valuesByItem(
            copies.pathsByHash().values().stream().flatMap(List::stream).distinct().toList(),
            store);
    // Sets, since thousands of orphans may share one placeholder with thousands of other rows.
    Map<String, Set<Map<String, String>>> valuesByHash = new HashMap<>();
    copies
        .pathsByHash()
        .forEach(
            (hash, paths) ->
                valuesByHash.put(hash, new HashSet<>(paths.stream().map(values::get).toList())));
    for (Orphan orphan : orphans) {
      if (valuesByHash.getOrDefault(orphan.hash(), Set.of()).contains(orphan.values())) {
        continue;
      }
      List<String> same = copies.pathsByHash().getOrDefault(orphan.hash(), List.of());
      String doubt = doubt(orphan.hash() != null && copies.complete());
      if (!same.isEmpty()) {
        String copy = run.source().describe(same.get(0));
        kept.put(
            orphan.path(),
            new Kept("keep", "the same picture is at " + copy + ", without its values"));
      } else if (doubt != null) {
        kept.put(orphan.path(), new Kept("keep", "its file may have been renamed, " + doubt));
      } else if (run.tally().get(Count.PLANNED) > 0) {
        kept.put(
            orphan.path(),
            new Kept(
                "keep if renamed",
                "a dry run reads no file, and the real run deletes this row only if no new file has"
                    + " its content"));
      }
    }
  }

  /** Says why a renamed file might not show as a row with the same content, or returns null. */
  private @Nullable String doubt(boolean contentIsKnown) {
    if (!contentIsKnown) {
      return "and the content hash of some rows is not known";
    }
    if (run.options().shard().count() > 1) {
      return "and may then belong to another shard";
    }
    if (run.options().origin().isAWorkers()) {
      return "and a worker may not have read the new file yet";
    }
    return run.tally().get(Count.FAILED) + run.tally().get(Count.KNOWN_FAILED) > 0
        ? "and may be among the files that failed"
        : null;
  }

  void report() {
    if (kept.isEmpty()) {
      return;
    }
    if (run.options().dryRun()) {
      kept.forEach((path, why) -> run.listener().planned(path, why.plan()));
    }
    kept.entrySet().stream()
        .limit(NAMED_IN_WARNINGS)
        .forEach(
            row ->
                run.listener()
                    .warning(
                        "Keeping the row of %s: %s."
                            .formatted(
                                run.source().describe(row.getKey()), row.getValue().reason())));
    run.listener()
        .warning(
            "--prune keeps %s of the rows without a file, so as not to lose your columns (%s); --dry-run lists them all. Copy a row's values to its file's new row, and the next --prune deletes it. To drop the values, use `imgest remove PATH`, or add --overwrite-columns."
                .formatted(kept.size(), String.join(", ", columns)));
  }
}
