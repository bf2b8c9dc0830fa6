package imgest.cluster;

import imgest.api.StoredImage;
import imgest.store.StoreLocation;
import imgest.store.VectorStore;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Leaves one row for each file on a DUPLICATE KEY table, where a dead executor's load can land
 * late.
 */
record RemoveDoublesStep(Job job) implements PartitionStep {
  @Override
  public Iterator<Element> apply(Iterator<Element> items, Task task) {
    List<String> paths = PartitionStep.all(items).stream().map(Element::key).toList();
    try (VectorStore store = task.executor(job).open(StoreLocation.Access.WRITE).orElseThrow()) {
      Set<String> seen = new HashSet<>();
      Set<String> doubled =
          store.imagesAt(paths).stream()
              .map(StoredImage::path)
              .filter(path -> !seen.add(path))
              .collect(Collectors.toSet());
      store.upsert(store.rowsAt(doubled));
      store.flush();
      Findings findings = new Findings();
      findings.items.put(Element.Kind.ROW, (long) doubled.size());
      return List.of(Element.of(findings)).iterator();
    }
  }
}
