package imgest.embed;

import imgest.api.RunReport;
import imgest.plan.RunContext;
import imgest.plan.ShellWord;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

/**
 * Notices that a root's files took their vectors from the same names under a folder that is gone.
 */
final class MovedRoots {
  private final RunContext run;
  private final TreeSet<String> roots;
  private final Map<Move, Long> files = new HashMap<>();

  private record Move(String from, String to) {}

  MovedRoots(RunContext run) {
    this.run = run;
    this.roots = new TreeSet<>(run.source().roots());
  }

  void reused(String path, String source) {
    String root = roots.floor(path);
    if (root == null || !path.startsWith(root) || source.startsWith(root)) {
      return;
    }
    // It starts with the separator, so that only whole segments match.
    String below = path.substring(root.length() - 1);
    if (source.endsWith(below) && run.source().isGone(source)) {
      files.merge(
          new Move(source.substring(0, source.length() - below.length() + 1), root), 1L, Long::sum);
    }
  }

  void report() {
    long reused = run.tally().get(RunReport.Count.REUSED);
    files.forEach(
        (move, count) -> {
          if (2 * count * roots.size() >= reused) {
            String from = run.source().describe(move.from());
            String to = run.source().describe(move.to());
            run.listener()
                .warning(
                    "%s seems to have moved to %s, and its old rows are still there. To move them too, run: imgest move %s %s"
                        .formatted(from, to, ShellWord.of(from), ShellWord.of(to)));
          }
        });
  }
}
