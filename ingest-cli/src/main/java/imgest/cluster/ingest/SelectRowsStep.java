package imgest.cluster.ingest;

import imgest.row.Lookahead;
import imgest.source.Roots;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Passes on, and counts, those rows of a whole table that a run's files may be compared with. */
record SelectRowsStep(Job job, Set<String> namedItems) implements PartitionStep {
  @Override
  public Iterator<Element> apply(Iterator<Element> items, Task task) {
    Roots roots = task.executor(job).roots;
    List<String> prefixes = roots.roots();
    TaskFindings findings = new TaskFindings();
    return new Lookahead<Element>() {
      private boolean ended;

      @Override
      protected @Nullable Element fetch() {
        while (items.hasNext()) {
          Element row = items.next();
          String key = row.key();
          if (namedItems.contains(key)
              || (prefixes.stream().anyMatch(key::startsWith) && roots.covers(key))) {
            findings.items.merge(Element.Kind.STORED, 1L, Long::sum);
            return row;
          }
        }
        Element last = ended ? null : Element.of(findings);
        ended = true;
        return last;
      }

      @Override
      public void close() {}
    }.iterator();
  }
}
