package imgest.plan;

import imgest.api.Cursor;
import imgest.api.RunReport.Count;
import imgest.api.RunReport.Skipped;
import imgest.api.RunReport.Stage;
import imgest.row.Item;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.source.Source;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Makes a {@link Plan} from one scan and one store, and counts what needs no work. */
public final class Planner implements Work, Source.Visitor {
  private final RunContext run;
  private final Supplier<Optional<RowReader>> store;
  private final Plan plan;
  private final ScanDoubts doubts;
  private Work.Queue queue = task -> {};
  private long itemsUnderRoots;

  public Planner(RunContext run, Supplier<Optional<RowReader>> store) {
    this.run = run;
    this.store = store;
    this.plan = newPlan();
    this.doubts = new ScanDoubts(run);
  }

  private Plan newPlan() {
    return new Plan(run.options(), item -> run.state().knownDefect(item, run.options()));
  }

  @Override
  public void feed(Work.Queue tasks) throws InterruptedException {
    long start = System.nanoTime();
    queue = tasks;
    store.get().ifPresent(this::readRows);
    run.source().scan(this);
    run.source().namedItems().forEach(plan.unmet()::remove);
    doubts.judge(PathSet.of(plan.unmet()));
    run.tally().spent(Stage.SCAN, start);
  }

  private void readRows(RowReader reader) {
    for (String root : run.source().roots()) {
      int before = plan.unmet().size();
      try (Cursor<Row> rows = reader.scan(KeyRange.startingWith(root), Detail.VERSION)) {
        for (Row row : rows) {
          if (run.source().covers(row.item())) {
            plan.stored(row.key(), run.state().versionOf(row));
          }
        }
      }
      if (plan.unmet().size() > before) {
        doubts.hasRows(root);
      }
    }
    itemsUnderRoots = plan.unmet().size();
    lookUp(run.source().namedItems(), reader, plan);
  }

  private void lookUp(Collection<String> items, RowReader reader, Plan into) {
    for (List<Row> rows : ItemRows.find(reader, items, Detail.VERSION).values()) {
      rows.forEach(row -> into.stored(row.key(), run.state().versionOf(row)));
    }
  }

  /** Call it once the scan has ended. */
  public Pruning pruning() {
    Supplier<PathSet> gone =
        () -> {
          Set<String> redundant =
              store
                  .get()
                  .map(open -> doubts.otherNames().redundant(plan.unmet(), open))
                  .orElse(Set.of());
          return PathSet.of(
              plan.unmet().stream()
                  .filter(key -> redundant.contains(key) || run.source().isGone(key))
                  .sorted()
                  .toList());
        };
    return new Pruning(run, plan.unmet().size(), gone, itemsUnderRoots, doubts);
  }

  @Override
  public void item(Item item) throws InterruptedException {
    doubts.found(item.key());
    Plan.Verdict verdict = plan.decide(item);
    if (!(verdict instanceof Plan.Embed embed)) {
      count(item, verdict);
    } else if (!run.source().defers(item)) {
      count(item, verdict);
      if (run.options().dryRun()) {
        run.tally().add(Count.PLANNED, 1);
        run.listener().planned(item.key(), embed.reason());
      } else {
        queue.put(embed.task());
      }
    }
  }

  /** Plans the items that have appeared since the scan began. */
  @Override
  public List<Task> urgent() {
    List<Item> arrivals = run.source().arrivals();
    if (arrivals.isEmpty()) {
      return List.of();
    }
    Plan own = newPlan();
    store.get().ifPresent(reader -> lookUp(arrivals.stream().map(Item::key).toList(), reader, own));
    List<Task> tasks = new ArrayList<>();
    for (Item item : arrivals) {
      Plan.Verdict verdict = own.decide(item);
      count(item, verdict);
      if (verdict instanceof Plan.Embed embed) {
        tasks.add(embed.task());
      }
    }
    return tasks;
  }

  private void count(Item item, Plan.Verdict verdict) {
    run.tally().add(Count.SCANNED, 1);
    if (verdict instanceof Plan.Unchanged) {
      run.tally().add(Count.UNCHANGED, 1);
      run.state().forgetFailure(item);
    } else if (verdict instanceof Plan.FailedBefore known) {
      run.failedBefore(item.key(), known.failure().reason());
    }
  }

  @Override
  public void skipped(String path, Skipped kind) {
    run.tally().skipped(kind, 1);
    plan.unmet().remove(path);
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
    doubts.otherName(prefix, scannedPrefix);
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
