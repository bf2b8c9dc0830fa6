package imgest.cluster;

import imgest.source.Roots;
import imgest.store.Lookahead;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Passes on, and counts, those rows of a whole table that a run's files may be compared with. */
record Sifting(Job job, Set<String> namedFiles) implements Step {
  @Override
  public Iterator<Item> apply(Iterator<Item> items, Task task) {
    Roots roots = task.executor(job).roots;
    List<String> prefixes = roots.roots();
    Findings findings = new Findings();
    return new Lookahead<Item>() {
      private boolean ended;

      @Override
      protected @Nullable Item fetch() {
        while (items.hasNext()) {
          Item row = items.next();
          String key = row.key();
          if (namedFiles.contains(key)
              || (prefixes.stream().anyMatch(key::startsWith) && roots.covers(key))) {
            findings.items.merge(Item.Kind.STORED, 1L, Long::sum);
            return row;
          }
        }
        Item last = ended ? null : Item.of(findings);
        ended = true;
        return last;
      }

      @Override
      public void close() {}
    }.iterator();
  }
}
