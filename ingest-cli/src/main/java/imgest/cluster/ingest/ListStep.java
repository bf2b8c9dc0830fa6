package imgest.cluster.ingest;

import imgest.api.Location;
import imgest.api.RunReport;
import imgest.row.Item;
import imgest.source.Locations;
import imgest.source.Roots;
import imgest.source.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** Lists one level of some folders: their files, and the folders for the next level. */
record ListStep(Job job) implements PartitionStep {
  private static final int SAMPLE = 200;
  private static final int WITNESSES = 8;

  @Override
  public Iterator<Element> apply(Iterator<Element> items, Task task) {
    Roots all = task.executor(job).roots;
    Roots level =
        all.levelOf(
            PartitionStep.all(items).stream().map(folder -> Locations.of(folder.key())).toList());
    return TaskOutput.of(
        task, output -> scan(level, all.roots(), "", output::add, output.findings));
  }

  static void scan(
      Source source,
      List<String> roots,
      String remark,
      Consumer<Element> items,
      TaskFindings findings)
      throws InterruptedException {
    long start = System.nanoTime();
    Finder finder = new Finder(new TreeSet<>(roots), remark, items, findings);
    source.scan(finder);
    finder.sample.forEach(
        key -> findings.sample.put(key, (double) finder.files / finder.sample.size()));
    findings.seconds.put(RunReport.Stage.SCAN, (System.nanoTime() - start) / 1e9);
  }

  /** Names the folders behind links, on the driver, and returns those that are to be listed. */
  static List<Location> claim(Roots roots, List<String> linked, TaskFindings findings)
      throws InterruptedException {
    return roots.claim(
        linked.stream().map(Locations::of).toList(),
        new Finder(new TreeSet<>(), "", item -> {}, findings));
  }

  private static final class Finder implements Source.Visitor {
    private final NavigableSet<String> roots;
    private final String remark;
    private final Consumer<Element> items;
    private final TaskFindings findings;
    private final Map<String, Integer> witnessesByRoot = new HashMap<>();
    private final List<String> sample = new ArrayList<>();
    private long files;

    Finder(
        NavigableSet<String> roots, String remark, Consumer<Element> items, TaskFindings findings) {
      this.roots = roots;
      this.remark = remark;
      this.items = items;
      this.findings = findings;
    }

    @Override
    public void item(Item file) {
      items.accept(Element.of(file, remark));
      witness(file.key());
      long slot = ThreadLocalRandom.current().nextLong(++files);
      if (sample.size() < SAMPLE) {
        sample.add(file.key());
      } else if (slot < SAMPLE) {
        sample.set((int) slot, file.key());
      }
    }

    private void witness(String path) {
      String root = roots.floor(path);
      if (root != null
          && witnessesByRoot.merge(root, 1, (seen, one) -> Math.min(seen, WITNESSES) + one)
              <= WITNESSES) {
        findings.witnesses.add(path);
      }
    }

    @Override
    public void skipped(String path, RunReport.Skipped kind) {
      findings.skipped.merge(kind, 1L, Long::sum);
      if (kind == RunReport.Skipped.FILTERED) {
        witness(path);
      }
    }

    @Override
    public void folder(Location folder) {
      items.accept(Element.of(Element.Kind.FOLDER, Locations.text(folder)));
    }

    @Override
    public void linkedFolder(Location folder) {
      findings.linkedFolders.add(Locations.text(folder));
    }

    @Override
    public void otherName(String prefix, String scannedPrefix) {
      findings.otherNames.put(prefix, scannedPrefix);
    }

    @Override
    public void emptyFolder(String prefix) {
      findings.emptyFolders.add(prefix);
    }

    @Override
    public void danglingLink(String prefix) {
      findings.danglingLinks.add(prefix);
    }

    @Override
    public void unreadable(String path, String reason) {
      findings.unreadable.put(path, reason);
    }
  }
}
