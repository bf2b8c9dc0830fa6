package imgest.plan;

import imgest.api.RunReport;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The signs that a scan missed files which still exist, as when a volume is not mounted. */
public final class ScanDoubts {
  /** People empty small folders. One that held more than this is likelier a mount point. */
  private static final int ROWS_OF_A_VOLUME = 100;

  private static final int WITNESSES = 8;

  private final RunContext run;

  /** For each root that has rows, the first images found under it. */
  private final TreeMap<String, List<String>> witnesses = new TreeMap<>();

  /** For each place with nothing in it, how many rows it takes to be suspicious. */
  private final TreeMap<String, Integer> hollows = new TreeMap<>();

  /** The roots under which the scan has met no image so far. */
  private final TreeSet<String> barren;

  private final OtherNames otherNames = new OtherNames();

  private final Set<String> brokenArchives = new TreeSet<>();
  private long unreadable;
  private long keyless;
  private @Nullable String missingRoot;

  public ScanDoubts(RunContext run) {
    this.run = run;
    this.barren = new TreeSet<>(run.source().roots());
  }

  public void hasRows(String root) {
    witnesses.put(root, new ArrayList<>());
  }

  public void found(String path) {
    String above = barren.floor(path);
    if (above != null && path.startsWith(above)) {
      barren.remove(above);
    }
    Map.Entry<String, List<String>> root = witnesses.floorEntry(path);
    if (root != null && root.getValue().size() < WITNESSES && path.startsWith(root.getKey())) {
      root.getValue().add(path);
    }
  }

  public void unreadable(String path, String reason) {
    unreadable++;
    missingRoot =
        run.source().roots().stream()
                    .anyMatch(root -> run.source().describe(root).equals(path + File.separator))
                && reason.startsWith("no such")
            ? path
            : missingRoot;
    run.listener().warning("Cannot read " + path + ": " + reason);
  }

  public void otherName(String prefix, String scannedPrefix) {
    otherNames.add(prefix, scannedPrefix);
  }

  public OtherNames otherNames() {
    return otherNames;
  }

  public void emptyFolder(String prefix) {
    hollows.put(prefix, ROWS_OF_A_VOLUME);
  }

  public void danglingLink(String prefix) {
    hollows.put(prefix, 0);
  }

  Set<String> brokenArchives() {
    return brokenArchives;
  }

  void keylessRows(long rows) {
    keyless += rows;
  }

  void emptyTables(Set<String> tables, boolean haveRows) {
    String names = String.join(", ", tables.stream().map(run.source()::describe).sorted().toList());
    if (haveRows) {
      run.tally()
          .problem(
              "Found no row in %s, although the store has rows from there. Check that it was written whole."
                  .formatted(names));
    } else {
      run.warn("Found no row in %s.".formatted(names));
    }
  }

  /** Holds back a prune, since what seems gone may be in a part that could not be read. */
  void reportUnreadParts() {
    if (keyless > 0) {
      run.tally()
          .problem(
              "%s of the table's rows have no key that can be read, and may be those that seem gone. Mend or delete those lines, which --retry-failed names."
                  .formatted(keyless));
    }
    if (!brokenArchives.isEmpty()) {
      run.tally()
          .problem(
              "%s of the archives could not be read whole, such as %s. Replace them, or leave them out with --exclude."
                  .formatted(
                      brokenArchives.size(),
                      run.source().describe(brokenArchives.iterator().next())));
    }
  }

  /** Makes each doubt a problem of the run. Counts the rows that have no file. */
  public void judge(PathSet rowsWithoutFile) {
    if (unreadable > 0) {
      run.tally()
          .problem(
              missingRoot != null
                  ? "The scan is incomplete: %s is missing. Put it back, or mount its volume."
                      .formatted(missingRoot)
                  : "The scan is incomplete: %s of the folders or entries could not be read. Fix their permissions or their volume, or leave them out with --exclude."
                      .formatted(unreadable));
      // A file in an unreadable folder looks like a deleted one, so nothing counts as missing.
      return;
    }
    run.tally().add(RunReport.Count.MISSING, rowsWithoutFile.size());
    barren.forEach(this::judgeBarren);
    if (!otherNames.isEmpty()) {
      warnOfLinkedRows(rowsWithoutFile);
    }
    Map<String, Integer> rows = new TreeMap<>();
    for (String path : hollows.isEmpty() ? List.<String>of() : rowsWithoutFile.paths()) {
      String hollow = hollows.floorKey(path);
      if (hollow != null && path.startsWith(hollow)) {
        rows.merge(hollow, 1, Integer::sum);
      }
    }
    rows.forEach(
        (hollow, count) -> {
          if (count > hollows.getOrDefault(hollow, 0)) {
            reportEmpty(hollow);
          }
        });
  }

  /** A volume that goes away during the scan looks complete, and its files look deleted. */
  public void reportVanishedRoots() {
    witnesses.forEach(
        (root, found) -> {
          if (found.stream().allMatch(run.source()::isGone)) {
            reportEmpty(root);
          }
        });
  }

  private void warnOfLinkedRows(PathSet rows) {
    long linked =
        StreamSupport.stream(rows.paths().spliterator(), false).filter(otherNames::covers).count();
    if (linked > 0) {
      run.warn(
          "%s rows are under links to folders that are scanned under another name. They count as rows without a file, and --prune deletes each whose picture has a row under that name."
              .formatted(linked));
    }
  }

  private void judgeBarren(String root) {
    if (otherNames.anyUnder(root)) {
      witnesses.remove(root);
      run.warn(
          "Found no image of its own under %s: its links lead to folders that are scanned under other names."
              .formatted(run.source().describe(root)));
    } else if (witnesses.containsKey(root)) {
      reportEmpty(root);
    } else {
      warnOfNoImages(root);
    }
  }

  private void warnOfNoImages(String root) {
    run.warn(
        "Found no image under %s. Check the path, and that its volume is mounted. --media takes videos, documents, RAW files and archives, --all-files takes images without an image's extension, and --hidden takes hidden ones."
            .formatted(run.source().describe(root)));
  }

  private void reportEmpty(String prefix) {
    String folder = run.source().describe(prefix);
    run.tally()
        .problem(
            "Found no image under %s, although the store has rows from there. Check that its volume is mounted. If they are gone for good, run: imgest remove %s"
                .formatted(folder, ShellWord.of(folder)));
  }
}
