package imgest.plan;

import imgest.api.RunReport.Count;
import imgest.api.RunReport.Skipped;
import imgest.api.StoredImage;
import imgest.row.Item;
import imgest.row.Version;
import imgest.source.Source;
import imgest.store.VectorStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compares a scan with the store's rows, and hands on the files that need a row. */
public final class Planner implements Source.Visitor {
  private final RunContext run;
  private final Sink sink;
  private final ScanDoubts doubts;
  private final OtherNames otherNames = new OtherNames();

  /** The rows whose file the scan has not met yet. */
  private final Map<String, Version> unseen = new HashMap<>();

  private long rowsUnderRoots;

  public interface Sink {
    void accept(Task task, String reason) throws InterruptedException;
  }

  public Planner(RunContext run, Sink sink) {
    this.run = run;
    this.sink = sink;
    this.doubts = new ScanDoubts(run);
  }

  private Consumer<StoredImage> noteIn(Map<String, Version> rows, VectorStore store) {
    Function<StoredImage, @Nullable Version> stamps = run.state().stamps(store.info());
    return row -> Verdict.note(rows, row.path(), stamps.apply(row));
  }

  public void readRows(VectorStore store) {
    Consumer<StoredImage> note = noteIn(unseen, store);
    for (String root : run.source().roots()) {
      int before = unseen.size();
      store.forEachStamp(
          root,
          row -> {
            if (run.source().covers(row.path())) {
              note.accept(row);
            }
          });
      if (unseen.size() > before) {
        doubts.hasRows(root);
      }
    }
    rowsUnderRoots = unseen.size();
    store.imagesAt(run.source().namedFiles()).forEach(note);
  }

  public void scan() throws InterruptedException {
    run.source().scan(this);
    run.source().namedFiles().forEach(unseen::remove);
    doubts.judge(PathSet.of(unseen.keySet()));
    long linked = unseen.keySet().stream().filter(otherNames::covers).count();
    if (linked > 0) {
      run.warn(
          "%s rows are under links to folders that are scanned under another name. They count as rows without a file, and --prune deletes each whose picture has a row under that name."
              .formatted(linked));
    }
  }

  /** Call it once the scan has ended. */
  public Pruning pruning(Optional<VectorStore> store) {
    Supplier<PathSet> gone =
        () -> {
          Set<String> redundant =
              store.map(open -> otherNames.redundant(unseen.keySet(), open)).orElse(Set.of());
          return PathSet.of(
              unseen.keySet().stream()
                  .filter(key -> redundant.contains(key) || run.source().isGone(key))
                  .sorted()
                  .toList());
        };
    return new Pruning(run, unseen.size(), gone, rowsUnderRoots, doubts);
  }

  @Override
  public void image(Item file) throws InterruptedException {
    doubts.found(file.path());
    Version stored = unseen.remove(file.path());
    if (!settles(file, stored) && !run.source().defers(file)) {
      run.tally().add(Count.SCANNED, 1);
      sink.accept(new Task(file, stored != null), Verdict.reason(stored, file, run.options()));
    }
  }

  /**
   * Plans files that have appeared since the scan began. Another thread than the scan's may ask.
   */
  public List<Task> arrivals(List<Item> files, Optional<VectorStore> store) {
    Map<String, Version> rows = new HashMap<>();
    store.ifPresent(
        open -> open.imagesAt(files.stream().map(Item::path).toList()).forEach(noteIn(rows, open)));
    List<Task> tasks =
        files.stream()
            .filter(file -> !settles(file, rows.get(file.path())))
            .map(file -> new Task(file, rows.containsKey(file.path())))
            .toList();
    run.tally().add(Count.SCANNED, tasks.size());
    return tasks;
  }

  /** Counts a file that needs no work, and says whether it is one. */
  private boolean settles(Item file, @Nullable Version stored) {
    if (Verdict.isCurrent(stored, file, run.options())) {
      run.tally().add(Count.UNCHANGED, 1);
      run.state().forgetFailure(file);
    } else {
      Optional<String> defect = run.state().knownDefect(file, run.options());
      if (defect.isEmpty() || run.options().retryFailed()) {
        return false;
      }
      run.failedBefore(file.path(), defect.get());
    }
    run.tally().add(Count.SCANNED, 1);
    return true;
  }

  @Override
  public void skipped(String path, Skipped kind) {
    run.tally().skipped(kind, 1);
    unseen.remove(path);
    if (kind == Skipped.FILTERED) {
      doubts.found(path);
    }
  }

  @Override
  public void unreadable(String path, String reason) {
    doubts.unreadable(path, reason);
  }

  @Override
  public void otherName(String prefix, String scannedPrefix) {
    otherNames.add(prefix, scannedPrefix);
    doubts.otherName(prefix);
  }

  @Override
  public void emptyFolder(String prefix) {
    doubts.emptyFolder(prefix);
  }

  @Override
  public void danglingLink(String prefix) {
    doubts.danglingLink(prefix);
  }
}
