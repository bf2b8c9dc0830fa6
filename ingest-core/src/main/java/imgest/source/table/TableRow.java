package imgest.source.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.row.Column;
import imgest.row.Item;
import imgest.row.Values;
import imgest.row.Version;
import imgest.source.Locations;
import imgest.source.Opener;
import imgest.source.PathMap;
import imgest.source.Source;
import imgest.source.Storage;
import imgest.source.Versions;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row of a table on its way to being an item.
 *
 * @param key its id, else where its picture is, else its own place
 * @param path where its picture is: the location that it names, or its own place, such as {@code
 *     /data/a.parquet/row-7}
 * @param keyless whether the key that it should have could not be read
 */
record TableRow(String key, String path, Picture picture, Values columns, boolean keyless) {
  static TableRow of(
      TableFile file, long number, Map<String, Object> cells, TableLayout layout, PathMap paths) {
    Picture picture = Picture.of(cells.get(layout.image()), layout.image(), file.place());
    String own = placeOf(file, number, paths);
    String path =
        picture instanceof Picture.Elsewhere elsewhere
            ? paths.toStored(Locations.text(elsewhere.location()))
            : own;
    String key = layout.id() == null ? path : id(cells.get(layout.id()));
    if (cells.get(CsvEntries.MISFIT) instanceof CsvEntries.Misfit misfit) {
      // Its key may have come from the wrong cell.
      return new TableRow(own, own, new Picture.Absent(misfit.reason), Values.NONE, true);
    }
    if (key.isEmpty()) {
      return new TableRow(
          own, own, new Picture.Absent("it has no " + layout.id()), Values.NONE, true);
    }
    try {
      Map<String, Object> values = new LinkedHashMap<>();
      for (CarriedColumn column : layout.carried()) {
        Object cell = column.name().equalsIgnoreCase(layout.id()) ? key : cells.get(column.name());
        values.compute(
            column.stored().name(), (name, none) -> cell == null ? null : column.read(cell));
      }
      values.put(Column.ITEM_SOURCE.name(), file.table());
      values.compute(Column.ITEM_PATH.name(), (name, none) -> path.equals(key) ? null : path);
      return new TableRow(key, path, picture, new Values(values), false);
    } catch (ImgestException e) {
      return failing(key, e.getMessage());
    }
  }

  static String placeOf(TableFile file, long number, PathMap paths) {
    return paths.toStored(file.place()) + "/row-" + number;
  }

  static TableRow failing(String key, String reason) {
    return new TableRow(key, key, new Picture.Absent(reason), Values.NONE, false);
  }

  /** pandas writes whole numbers as 12.0 in a column that has gaps. */
  private static String id(@Nullable Object cell) {
    if (cell instanceof Double number) {
      return Double.isFinite(number)
          ? Column.format(Column.decimal(BigDecimal.valueOf(number)))
          : "";
    }
    return cell == null || !FileEntry.isScalar(cell) ? "" : Column.format(cell).strip();
  }

  /**
   * Reports it as an item. A row that is keyed by its file has that file's version, so a run over
   * the file's folder finds it unchanged.
   *
   * @param stamp what {@link Storage#stamp} gave for its location, if it has one
   */
  void report(Optional<Version> stamp, Storage storage, Source.Visitor visitor)
      throws InterruptedException {
    if (picture instanceof Picture.Elsewhere elsewhere) {
      Version found = stamp.orElse(new Version(0, 0));
      Version version =
          key.equals(path) || Versions.isOfUrl(found)
              ? found
              : Versions.ofRow(
                  (path + "\n" + found.size() + "\n" + found.modifiedMillis()).getBytes(UTF_8));
      visitor.row(
          new Item(key, version, columns, stamp.isPresent()),
          storage.opener(elsewhere.location()).ofSize(found.size()));
    } else if (picture instanceof Picture.Inline inline) {
      visitor.row(
          new Item(key, Versions.ofRow(inline.bytes()), columns, true),
          Opener.holding(inline.bytes()));
    } else {
      visitor.row(
          new Item(key, Versions.ofRow(new byte[0]), columns, false),
          Opener.failing(ErrorCode.SOURCE_UNAVAILABLE, ((Picture.Absent) picture).reason()));
    }
  }
}
