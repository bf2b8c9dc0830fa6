package imgest.plan;

import imgest.api.Cursor;
import imgest.api.RunReport.Skipped;
import imgest.api.RunReport.Stage;
import imgest.row.Item;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Version;
import imgest.source.Opener;
import imgest.source.Source;
import imgest.source.Versions;
import imgest.source.archive.Archive;
import imgest.source.table.TableFiles;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Plan} from one scan and one store, and counts what needs no work. */
public final class Planner implements Work, Source.Visitor {
  private final RunContext run;
  private final Supplier<Optional<RowReader>> store;
  private final Verdicts verdicts;
  private final Plan plan;
  private final TablePlanner tables;
  private final ArchivePlanner archives;
  private final ScanDoubts doubts;

  /** The archives under the roots that have rows, until the scan meets them. */
  private final Set<String> unmetArchives = new HashSet<>();

  /** The items that have rows, and that their table or archive no longer has. */
  private final Set<String> leftOut = new HashSet<>();

  /** The members of each archive that is gone. */
  private final Map<String, Set<String>> orphans = new HashMap<>();

  private Work.Queue queue = task -> {};
  private long storedItems;
  private boolean toldOfMetadata;

  /**
   * What reading archives has found.
   *
   * @param missing the members that have rows, and are gone
   * @param broken the archives that could not be read to their end
   */
  public record Findings(Set<String> missing, Set<String> broken) implements Serializable {}

  public Planner(RunContext run, Supplier<Optional<RowReader>> store) {
    this.run = run;
    this.store = store;
    this.verdicts = new Verdicts(run, task -> queue.put(task));
    this.plan = verdicts.newPlan();
    this.tables = new TablePlanner(verdicts, store);
    this.archives = new ArchivePlanner(verdicts, store);
    this.doubts = new ScanDoubts(run);
  }

  @Override
  public void feed(Work.Queue tasks) throws InterruptedException {
    long start = System.nanoTime();
    queue = tasks;
    store.get().ifPresent(this::readRows);
    run.source().scan(this);
    tables.flush();
    run.source().namedItems().forEach(plan.unmet()::remove);
    for (String archive : unmetArchives) {
      Set<String> members = archives.membersOf(archive);
      orphans.put(archive, members);
      storedItems += members.size();
    }
    doubts.judge(missing());
    run.tally().spent(Stage.SCAN, start);
  }

  private PathSet missing() {
    List<Set<String>> all = new ArrayList<>(List.of(plan.unmet(), leftOut));
    all.addAll(orphans.values());
    return new PathSet(
        all.stream().mapToLong(Set::size).sum(),
        () -> all.stream().flatMap(Set::stream).iterator());
  }

  private void readRows(RowReader reader) {
    BiFunction<Row, @Nullable Version, @Nullable Version> shown =
        Plan.shownVersions(run.options(), reader.schema());
    for (String root : run.source().roots()) {
      int before = plan.unmet().size() + unmetArchives.size();
      try (Cursor<Row> rows = reader.scan(KeyRange.startingWith(root), Detail.VERSION)) {
        rows.forEach(row -> readRow(row, shown.apply(row, run.state().versionOf(row))));
      }
      if (plan.unmet().size() + unmetArchives.size() > before) {
        doubts.hasRows(root);
      }
    }
    storedItems = plan.unmet().size();
    lookUp(run.source().namedItems(), reader, plan);
  }

  private void readRow(Row row, @Nullable Version version) {
    if (Versions.isContained(version)) {
      Versions.archiveOf(row.item(), version)
          .filter(archive -> !unmetArchives.contains(archive) && run.source().covers(archive))
          .ifPresent(unmetArchives::add);
    } else if (run.source().covers(row.item())) {
      plan.stored(row.key(), version);
    }
  }

  private void lookUp(Collection<String> items, RowReader reader, Plan into) {
    BiFunction<Row, @Nullable Version, @Nullable Version> shown =
        Plan.shownVersions(run.options(), reader.schema());
    for (List<Row> rows : ItemRows.find(reader, items, Detail.VERSION).values()) {
      rows.forEach(row -> into.stored(row.key(), shown.apply(row, run.state().versionOf(row))));
    }
  }

  /** Call it once the scan has ended. */
  public Pruning pruning() {
    return new Pruning(run, missing().size(), this::gone, storedItems, doubts);
  }

  /** Looks once more for each missing file and archive. */
  private PathSet gone() {
    Set<String> redundant =
        store.get().map(open -> doubts.otherNames().redundant(plan.unmet(), open)).orElse(Set.of());
    Set<String> gone = new TreeSet<>(leftOut);
    plan.unmet().stream()
        .filter(key -> redundant.contains(key) || run.source().isGone(key))
        .forEach(gone::add);
    orphans.forEach(
        (archive, members) -> gone.addAll(run.source().isGone(archive) ? members : Set.of()));
    return PathSet.of(gone);
  }

  @Override
  public void item(Item item) throws InterruptedException {
    doubts.found(item.key());
    Optional<Archive> archive = run.source().asArchive(item);
    if (archive.isPresent()) {
      archive(archive.get());
      return;
    }
    Plan.Verdict verdict = plan.decide(item);
    if (!(verdict instanceof Plan.Embed embed)) {
      verdicts.apply(item, verdict);
    } else if (!run.source().defers(item)) {
      verdicts.apply(item, new Plan.Embed(keepingValues(embed.task()), embed.reason()));
    }
  }

  /**
   * Gives a loose file its stored values in the columns that the run sets for archives' members.
   */
  private Task keepingValues(Task task) {
    Item file = task.item();
    Schema set = run.source().carried().without(Schema.OWN);
    if (!task.replaces() || set.columns().isEmpty() || !file.version().label().isEmpty()) {
      return task;
    }
    return store.get().orElseThrow().find(List.of(file.key()), Detail.COLUMNS).stream()
        .findFirst()
        .map(
            row ->
                new Task(
                    new Item(
                        file.key(), file.version(), row.columns().within(set), file.readable()),
                    true))
        .orElse(task);
  }

  @Override
  public void row(Item row, Opener content) throws InterruptedException {
    tables.add(row, content);
  }

  @Override
  public void endOfTables(Set<String> names, Set<String> keys, long keyless)
      throws InterruptedException {
    tables.flush();
    tables.warnOfTakeovers(names);
    doubts.keylessRows(keyless);
    TablePlanner.Stored stored = tables.stored(names, keys);
    storedItems += stored.rows();
    leftOut.addAll(stored.missing());
    if (keys.isEmpty()) {
      doubts.emptyTables(names, stored.rows() > 0);
    }
  }

  private void archive(Archive archive) throws InterruptedException {
    String key = archive.file().key();
    unmetArchives.remove(key);
    ArchivePlanner.Result result = archives.plan(archive, plan.unmet());
    storedItems += result.rows();
    take(new Findings(result.missing(), result.whole() ? Set.of() : Set.of(key)));
  }

  /** Takes in what reading archives has found, here or on another machine. */
  public void take(Findings found) {
    leftOut.addAll(found.missing());
    doubts.brokenArchives().addAll(found.broken());
  }

  /** Returns what this planner has found, for the planner of the whole run. */
  public Findings findings() {
    return new Findings(Set.copyOf(leftOut), Set.copyOf(doubts.brokenArchives()));
  }

  /** Plans the items that have appeared since the scan began. */
  @Override
  public List<Task> urgent() {
    List<Item> arrivals = run.source().arrivals();
    if (arrivals.isEmpty()) {
      return List.of();
    }
    Plan own = verdicts.newPlan();
    store.get().ifPresent(reader -> lookUp(arrivals.stream().map(Item::key).toList(), reader, own));
    List<Task> tasks = new ArrayList<>();
    for (Item item : arrivals) {
      Plan.Verdict verdict = own.decide(item);
      verdicts.count(item, verdict);
      if (verdict instanceof Plan.Embed embed) {
        tasks.add(embed.task());
      }
    }
    return tasks;
  }

  @Override
  public void skipped(String path, Skipped kind) {
    run.skipped(path, kind);
    plan.unmet().remove(path);
    unmetArchives.remove(path);
    if (kind == Skipped.OTHER
        && !toldOfMetadata
        && !run.options().origin().isAWorkers()
        && TableFiles.isMetadata(path)) {
      toldOfMetadata = true;
      run.listener()
          .notice(
              "To store the columns of %s too, run over that file."
                  .formatted(run.source().describe(path)));
    }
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
