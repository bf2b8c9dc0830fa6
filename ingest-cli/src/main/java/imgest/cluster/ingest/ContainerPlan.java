package imgest.cluster.ingest;

import imgest.api.RunReport.Count;
import imgest.cluster.JobStopped;
import imgest.plan.PathSet;
import imgest.plan.Planner;
import imgest.plan.RunContext;
import imgest.row.Item;
import imgest.source.ForwardingSource;
import imgest.source.Source;
import imgest.source.table.TableSource;
import imgest.store.RowReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The driver's part in a job over tables or archives. It plans as a single run does, but leaves
 * each changed archive, and each part of a table, for a task to read.
 */
final class ContainerPlan {
  private static final int FILES_A_TASK = 5000;

  private final RunContext run;
  private final Planner planner;
  private final List<Element> containers = new ArrayList<>();
  private final List<Element> files = new ArrayList<>();

  /** A text table is cut into so many parts. A dry run reads everything itself. */
  ContainerPlan(RunContext run, Supplier<Optional<RowReader>> store, int pieces) {
    Source source = run.options().dryRun() ? run.source() : new Delegating(run.source(), pieces);
    this.run = new RunContext(source, run.options(), run.state(), run.tally(), run.listener());
    this.planner = new Planner(this.run, store);
  }

  private final class Delegating extends ForwardingSource {
    private final Source source;
    private final int pieces;

    Delegating(Source source, int pieces) {
      super(source);
      this.source = source;
      this.pieces = pieces;
    }

    @Override
    public void scan(Visitor visitor) throws InterruptedException {
      if (source instanceof TableSource tables) {
        tables.split(pieces, visitor).forEach(part -> containers.add(Element.of(part)));
      } else {
        super.scan(visitor);
      }
    }

    @Override
    public boolean defers(Item file) {
      return asArchive(file).isPresent()
          && containers.add(Element.of(Element.Kind.ARCHIVE, file, ""));
    }
  }

  /**
   * Returns the work, each element in its partition: one a container, and a share of any loose
   * files.
   */
  List<Element> plan() {
    try {
      planner.feed(task -> files.add(Element.of(task.item(), "")));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobStopped();
    }
    List<Element> all = Stream.concat(containers.stream(), files.stream()).toList();
    return IntStream.range(0, all.size()).mapToObj(i -> all.get(i).in(i % partitions())).toList();
  }

  int partitions() {
    return containers.size() + (files.size() + FILES_A_TASK - 1) / FILES_A_TASK;
  }

  int looseFiles() {
    return files.size();
  }

  void hear(TaskFindings task) {
    task.archives.forEach(run.state().archives()::put);
    planner.take(task.ofArchives);
    run.tally().add(Count.MISSING, task.ofArchives.missing().size());
  }

  /** Judges the failures, and returns the rows to delete, if any may be. */
  Optional<PathSet> conclude(Optional<RowReader> store) {
    run.judgeFailures();
    return planner.pruning().decide(store);
  }
}
