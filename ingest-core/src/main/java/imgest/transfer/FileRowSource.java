package imgest.transfer;

import imgest.api.Cursor;
import imgest.api.TransferOptions;
import imgest.row.Keys;
import imgest.row.Lookahead;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.source.table.FileEntry;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The rows of a file, which it has read through once to check them. */
final class FileRowSource implements RowSource {
  private final Path path;
  private final ImportFormat format;
  private final FileColumns columns;

  /** How many rows each item with parts has. They may lie anywhere in the file. */
  private final Map<String, Integer> partCounts = new HashMap<>();

  private final long count;

  /** Refuses the file, naming the row, unless each has a key of its own and a sound vector. */
  FileRowSource(
      Path path, ImportFormat format, int modelWidth, Schema target, TransferOptions options) {
    this.path = path;
    this.format = format;
    this.columns = new FileColumns(format, target, options);
    // Hashes stand in for the keys, of which millions would not fit in a small heap.
    LongStream.Builder hashes = LongStream.builder();
    try (Cursor<FileEntry> entries = format.read(path)) {
      for (FileEntry entry : entries) {
        String key = columns.key(entry);
        String defect = Transfer.defect(columns.vector(entry), modelWidth).orElse(null);
        if (defect != null) {
          // If the very first row does not fit, the file is likelier right than the model.
          String hint =
              entry.number() == 1 && defect.contains("the model gives")
                  ? "; is it another model's?"
                  : "";
          throw entry.fault("%s (key %s%s)".formatted(defect, key, hint));
        }
        columns.examine(entry);
        hashes.add(hash(key));
        if (Keys.isPart(key)) {
          partCounts.merge(Keys.itemOf(key), 1, Integer::sum);
        }
      }
    }
    long[] sorted = hashes.build().sorted().toArray();
    this.count = sorted.length;
    requireDistinctKeys(sorted);
  }

  private static long hash(String key) {
    return key.chars().asLongStream().reduce(1, (sum, next) -> sum * 0x9E3779B97F4A7C15L + next);
  }

  /** Reads the file again only if a hash repeats, or is that of an item that has parts too. */
  private void requireDistinctKeys(long[] sorted) {
    Set<Long> suspects = new HashSet<>();
    for (int i = 1; i < sorted.length; i++) {
      if (sorted[i] == sorted[i - 1]) {
        suspects.add(sorted[i]);
      }
    }
    if (suspects.isEmpty()
        && partCounts.keySet().stream()
            .allMatch(item -> Arrays.binarySearch(sorted, hash(item)) < 0)) {
      return;
    }
    Map<String, FileEntry> first = new HashMap<>();
    try (Cursor<FileEntry> entries = format.read(path)) {
      for (FileEntry entry : entries) {
        String key = columns.key(entry);
        if (partCounts.containsKey(key)) {
          throw entry.fault("other rows are parts of its key, " + key);
        }
        FileEntry place = new FileEntry(entry.file(), entry.number(), Map.of());
        FileEntry earlier = suspects.contains(hash(key)) ? first.put(key, place) : null;
        if (earlier != null) {
          throw entry.fault(
              "its key, %s, is also that of row %s%s"
                  .formatted(
                      key,
                      earlier.number(),
                      earlier.file().equals(entry.file()) ? "" : " of " + earlier.file()));
        }
      }
    }
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public Schema schema() {
    return columns.schema();
  }

  @Override
  public List<String> unreadableColumns() {
    return columns.unreadable();
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public Cursor<Row> rows() {
    Cursor<FileEntry> entries = format.read(path);
    Iterator<FileEntry> next = entries.iterator();
    Map<String, List<Row>> incomplete = new HashMap<>();
    Deque<Row> ready = new ArrayDeque<>();
    return new Lookahead<>() {
      private long read;

      @Override
      protected @Nullable Row fetch() {
        while (ready.isEmpty() && next.hasNext()) {
          FileEntry entry = next.next();
          read++;
          Row row = new Row(columns.key(entry), columns.vector(entry), columns.values(entry));
          List<Row> item = incomplete.computeIfAbsent(row.item(), key -> new ArrayList<>());
          item.add(row);
          if (item.size() == partCounts.getOrDefault(row.item(), 1)) {
            ready.addAll(item);
            incomplete.remove(row.item());
          }
        }
        if (ready.isEmpty() && (read != count || !incomplete.isEmpty())) {
          throw FileEntry.unreadable(path, "it changed while it was being read");
        }
        return ready.poll();
      }

      @Override
      public void close() {
        entries.close();
      }
    };
  }
}
