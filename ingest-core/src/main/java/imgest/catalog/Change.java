package imgest.catalog;

import imgest.store.doris.TableDescription;
import imgest.store.doris.TableDescription.AnnIndex;
import imgest.store.doris.TableDescription.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One difference between two snapshots.
 *
 * @param action added, dropped or changed
 * @param kind database, table, column or index
 * @param name with its parents' names before it, joined by dots
 */
public record Change(String action, String kind, String name, String detail) {
  /** The parts of a dropped database or of an added or dropped table are not listed. */
  public static List<Change> between(Snapshot before, Snapshot after) {
    List<Change> changes = new ArrayList<>();
    compare("database", "", before.databases(), after.databases(), tables -> "", changes);
    for (String database : after.databases().keySet()) {
      Map<String, TableDescription> old = before.tables(database);
      compare(
          "table", database + ".", old, after.tables(database), TableDescription::summary, changes);
      after
          .tables(database)
          .forEach(
              (name, table) -> {
                TableDescription was = old.get(name);
                if (was != null) {
                  String parent = database + "." + name + ".";
                  compare(
                      "column",
                      parent,
                      byName(was.columns(), TableColumn::name),
                      byName(table.columns(), TableColumn::name),
                      TableColumn::summary,
                      changes);
                  compare(
                      "index",
                      parent,
                      byName(was.annIndexes(), AnnIndex::name),
                      byName(table.annIndexes(), AnnIndex::name),
                      AnnIndex::summary,
                      changes);
                }
              });
    }
    return changes;
  }

  private static <T> Map<String, T> byName(List<T> items, Function<T, String> name) {
    return items.stream().collect(Collectors.toMap(name, item -> item));
  }

  private static <T> void compare(
      String kind,
      String parent,
      Map<String, T> before,
      Map<String, T> after,
      Function<T, String> summary,
      List<Change> changes) {
    Set<String> names = new TreeSet<>(before.keySet());
    names.addAll(after.keySet());
    for (String name : names) {
      String was = before.containsKey(name) ? summary.apply(before.get(name)) : null;
      String is = after.containsKey(name) ? summary.apply(after.get(name)) : null;
      if (is == null) {
        changes.add(new Change("dropped", kind, parent + name, ""));
      } else if (was == null) {
        changes.add(new Change("added", kind, parent + name, is));
      } else if (!was.equals(is)) {
        changes.add(new Change("changed", kind, parent + name, was + " -> " + is));
      }
    }
  }
}
