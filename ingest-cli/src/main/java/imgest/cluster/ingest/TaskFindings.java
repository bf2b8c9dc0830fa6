package imgest.cluster.ingest;

import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.plan.Planner;
import imgest.state.ArchiveNotes;
import imgest.state.KnownFailure;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What one task tells the driver. It grows with the task's folders and failures, not its files. */
final class TaskFindings implements Serializable {
  private static final long serialVersionUID = 1L;

  final Map<Count, Long> counts = new EnumMap<>(Count.class);
  final Map<RunReport.Skipped, Long> skipped = new EnumMap<>(RunReport.Skipped.class);
  final Map<RunReport.Stage, Double> seconds = new EnumMap<>(RunReport.Stage.class);

  /** How many items of each kind the task gave. */
  final Map<Element.Kind, Long> items = new EnumMap<>(Element.Kind.class);

  /** Keys picked at random, each with how many files it stands for. */
  final Map<String, Double> sample = new HashMap<>();

  /** The folders behind links, which wait for the driver to name them. */
  final List<String> linkedFolders = new ArrayList<>();

  final Set<String> witnesses = new HashSet<>();
  final Set<String> emptyFolders = new HashSet<>();
  final Set<String> danglingLinks = new HashSet<>();
  final Map<String, String> unreadable = new TreeMap<>();
  final Map<String, String> otherNames = new HashMap<>();
  final Map<String, Long> rowsByRoot = new HashMap<>();
  final List<KnownFailure> failed = new ArrayList<>();
  final List<KnownFailure> failedBefore = new ArrayList<>();

  final Map<String, ArchiveNotes.Note> archives = new HashMap<>();
  Planner.Findings ofArchives = new Planner.Findings(Set.of(), Set.of());
  long outages;

  long items(Element.Kind kind) {
    return items.getOrDefault(kind, 0L);
  }

  void count(Count count) {
    counts.merge(count, 1L, Long::sum);
  }

  /**
   * Takes in what a later step needs of another task's. Counts and failures go to the run at once.
   */
  void add(TaskFindings other) {
    other.items.forEach((kind, count) -> items.merge(kind, count, Long::sum));
    other.rowsByRoot.forEach((root, count) -> rowsByRoot.merge(root, count, Long::sum));
    sample.putAll(other.sample);
    linkedFolders.addAll(other.linkedFolders);
    witnesses.addAll(other.witnesses);
    emptyFolders.addAll(other.emptyFolders);
    danglingLinks.addAll(other.danglingLinks);
  }
}
