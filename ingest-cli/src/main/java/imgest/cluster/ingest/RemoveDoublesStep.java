package imgest.cluster.ingest;

import imgest.row.Row;
import imgest.row.Schema;
import imgest.store.ItemRows;
import imgest.store.RowReader.Detail;
import imgest.store.WritableStore;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Leaves one row for each file on a DUPLICATE KEY table, where a dead executor's load can land
 * late.
 */
record RemoveDoublesStep(Job job) implements PartitionStep {
  @Override
  public Iterator<Element> apply(Iterator<Element> items, Task task) {
    List<String> paths =
        PartitionStep.all(items).stream()
            .filter(item -> item.kind() == Element.Kind.FILE)
            .map(Element::key)
            .toList();
    try (WritableStore store =
        task.executor(job).location.openForWriting(Schema.NONE).orElseThrow()) {
      Map<String, List<Row>> stored = ItemRows.find(store, paths, Detail.VERSION);
      stored.values().removeIf(rows -> ItemRows.distinct(rows).size() == rows.size());
      Set<String> doubled = stored.keySet();
      ItemRows.find(store, doubled, Detail.VECTOR)
          .forEach((item, rows) -> store.replace(item, ItemRows.distinct(rows)));
      store.flush();
      TaskFindings findings = new TaskFindings();
      findings.items.put(Element.Kind.ROW, (long) doubled.size());
      return List.of(Element.of(findings)).iterator();
    }
  }
}
