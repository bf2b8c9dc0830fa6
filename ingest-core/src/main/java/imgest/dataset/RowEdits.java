package imgest.dataset;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.StoredImage;
import imgest.row.Row;
import imgest.state.RunState;
import imgest.store.VectorStore;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Removes or re-keys the rows under a path, by whole segments. Either can be run again after a
 * crash.
 */
public record RowEdits(VectorStore store, RunState state, boolean dryRun, Listener listener) {
  private static final int BATCH = 2000;

  /**
   * Takes the key of a file, and the prefixes that it has as a folder. Returns the rows removed.
   */
  public long remove(String key, List<String> prefixes) {
    return inBatches(
        key,
        prefixes,
        paths -> {
          if (dryRun) {
            paths.forEach(path -> listener.planned(path, "delete"));
          } else {
            delete(paths);
          }
        });
  }

  /** A new path that already has a row keeps it, since that row is the later one. */
  public long move(String key, List<String> prefixes, UnaryOperator<String> rename) {
    if (!store.usersColumns().isEmpty()) {
      throw new ImgestException(
          ErrorCode.STORE_REFUSED,
          "Cannot move rows in %s: they would lose your columns (%s). Copy them with INSERT ... SELECT, or accept that with --overwrite-columns."
              .formatted(store.info().location(), String.join(", ", store.usersColumns())));
    }
    return inBatches(
        key,
        prefixes,
        paths -> {
          if (dryRun) {
            paths.forEach(path -> listener.planned(path, "move"));
          } else {
            copy(paths, rename);
            delete(paths);
          }
        });
  }

  private void copy(List<String> paths, UnaryOperator<String> rename) {
    Set<String> taken =
        store.imagesAt(paths.stream().map(rename).toList()).stream()
            .map(StoredImage::path)
            .collect(Collectors.toSet());
    Map<String, String> copied = new HashMap<>();
    for (Row old : store.rowsAt(paths)) {
      Row row = new Row(rename.apply(old.path()), old.vector(), old.metadata());
      if (!taken.contains(row.path())) {
        store
            .refusal(row)
            .ifPresent(
                reason -> {
                  throw new ImgestException(
                      ErrorCode.STORE_REFUSED,
                      "Cannot move the row of %s: %s. Rows before it may have moved; remove it, or choose another path, and move again."
                          .formatted(old.path(), reason));
                });
        store.upsert(List.of(row));
        copied.put(old.path(), row.path());
      }
    }
    store.flush();
    state.recordCopied(store.info(), copied);
  }

  private void delete(List<String> paths) {
    store.delete(paths);
    store.flush();
    state.recordDeleted(store.info(), paths);
  }

  private long inBatches(String key, List<String> prefixes, Consumer<List<String>> edit) {
    long count = 0;
    Set<String> batch = new LinkedHashSet<>();
    store.imagesAt(List.of(key)).forEach(row -> batch.add(row.path()));
    for (String prefix : prefixes) {
      try (Cursor<StoredImage> rows = store.list(prefix)) {
        for (StoredImage row : rows) {
          if (batch.size() == BATCH && !batch.contains(row.path())) {
            edit.accept(List.copyOf(batch));
            count += batch.size();
            batch.clear();
          }
          batch.add(row.path());
        }
      }
    }
    if (!batch.isEmpty()) {
      edit.accept(List.copyOf(batch));
    }
    return count + batch.size();
  }
}
