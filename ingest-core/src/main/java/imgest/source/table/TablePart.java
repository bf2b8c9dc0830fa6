package imgest.source.table;

import imgest.api.Cursor;
import imgest.source.Storage;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Some rows of a table's file, which one task of a cluster reads.
 *
 * @param repeated the numbers of the rows whose key an earlier row has, in this part or another
 */
public record TablePart(TableFile file, RowRange rows, Set<Long> repeated) implements Serializable {
  private static final String BYTES = "bytes";
  private static final String PATH = "path";

  /** Receives the cells of a row by column, in any letter case. */
  interface Receiver {
    void accept(long number, Map<String, Object> cells) throws InterruptedException;
  }

  static TablePart whole(TableFile file) {
    return new TablePart(file, RowRange.ALL, Set.of());
  }

  /**
   * Reads the rows. A picture's cell is bytes or text, also where the file has a struct of both.
   *
   * @param keysOnly whether to read no more of a Parquet file than the rows' keys depend on
   */
  void read(
      TableLayout layout, boolean keysOnly, Charset encoding, Storage storage, Receiver receiver)
      throws InterruptedException {
    try (ParquetFile parquet =
            file.format() == TableFile.Format.PARQUET ? new ParquetFile(file, storage) : null;
        Cursor<FileEntry> entries =
            parquet != null
                ? parquet.read(leaves(parquet.columns(), layout, keysOnly), rows)
                : text(layout, encoding, storage)) {
      for (FileEntry entry : entries) {
        if (entry.number() > rows.end()) {
          break;
        }
        if (entry.number() > rows.first()) {
          receiver.accept(entry.number(), cells(entry, layout.image()));
        }
      }
    }
    file.requireUnchanged(storage);
  }

  private Cursor<FileEntry> text(TableLayout layout, Charset encoding, Storage storage) {
    return file.format() == TableFile.Format.CSV
        ? new CsvEntries(file.place(), file.text(encoding, storage), layout.image())
        : new JsonEntries(file.place(), () -> file.text(encoding, storage));
  }

  /** Returns the columns and fields to read, each under the name that it is given by. */
  private static Map<String, List<String>> leaves(
      Map<String, String> types, TableLayout layout, boolean keysOnly) {
    Map<String, List<String>> leaves = new LinkedHashMap<>();
    boolean locations = !keysOnly || layout.id() == null;
    types.forEach(
        (name, type) -> {
          boolean image = name.equalsIgnoreCase(layout.image());
          if (image && type.startsWith("STRUCT(")) {
            if (!keysOnly && hasField(type, BYTES)) {
              leaves.put(name, List.of(name, BYTES));
            }
            if (locations && hasField(type, PATH)) {
              leaves.put(pathOf(name), List.of(name, PATH));
            }
          } else if (image
              ? locations && !(keysOnly && type.equals("BLOB"))
              : name.equalsIgnoreCase(layout.id())
                  || (!keysOnly
                      && layout.carried().stream()
                          .anyMatch(column -> column.name().equalsIgnoreCase(name)))) {
            leaves.put(name, List.of(name));
          }
        });
    return leaves;
  }

  private static boolean hasField(String struct, String field) {
    return struct.matches("(?is).*(\\(|, )\"?" + field + "\"? .*");
  }

  /** Names the path of a struct among a row's cells. No carried column has a control character. */
  static String pathOf(String imageColumn) {
    return imageColumn + "\t" + PATH;
  }

  private Map<String, Object> cells(FileEntry entry, String image) {
    Map<String, Object> cells = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    cells.putAll(file.partition());
    cells.putAll(entry.values());
    if (cells.get(image) instanceof Map<?, ?> struct) {
      cells.compute(
          image,
          (name, both) ->
              struct.get(BYTES) instanceof String base64
                  ? "data:;base64," + base64
                  : struct.get(PATH));
    } else if (!cells.containsKey(image)) {
      Optional.ofNullable(cells.get(pathOf(image))).ifPresent(path -> cells.put(image, path));
    }
    return cells;
  }
}
