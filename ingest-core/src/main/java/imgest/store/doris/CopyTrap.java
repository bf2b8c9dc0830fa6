package imgest.store.doris;

import imgest.store.RowReader.Match;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The sign that a walk of an ANN index may have been trapped among copies of one vector: a long run
 * of hits with nearly one score. Copies link only to each other, so such a walk misses better rows.
 * bench/faiss_copies.py measures this rule.
 */
final class CopyTrap {
  /** How many hits make a run. A search asks for so many more than it returns. */
  static final int RUN = 32;

  private static final double CLOSENESS = 5e-4;

  private CopyTrap() {}

  /** Says whether these hits, best first, hold such a run. */
  static boolean showsIn(List<Match> hits) {
    return IntStream.rangeClosed(RUN, hits.size()).anyMatch(last -> runEndsAt(last, hits));
  }

  /**
   * Ranks count from 1. The scores of distinct pictures fall with the logarithm of their rank, so a
   * fixed tolerance would take the far end of any long answer for copies.
   */
  private static boolean runEndsAt(int last, List<Match> hits) {
    int first = last - RUN + 1;
    double span = hits.get(first - 1).score() - hits.get(last - 1).score();
    return span < CLOSENESS * Math.log((double) last / first);
  }
}
