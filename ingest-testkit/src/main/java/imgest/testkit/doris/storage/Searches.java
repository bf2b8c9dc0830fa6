package imgest.testkit.doris.storage;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Records how top-K searches of an ANN index were answered, and keeps their query profiles. */
public final class Searches {
  private final AtomicInteger fullScans = new AtomicInteger();
  private final Map<String, Profile> profiles = new ConcurrentHashMap<>();
  private volatile boolean copiesTrap;

  /** The profile of one query, which only its user and an administrator may read. */
  public record Profile(String user, String text) {}

  public void letCopiesTrap() {
    copiesTrap = true;
  }

  public boolean copiesTrap() {
    return copiesTrap;
  }

  public void countFullScan() {
    fullScans.incrementAndGet();
  }

  public int fullScans() {
    return fullScans.get();
  }

  /** Keeps a profile with the scan's two counters, as for a table of one segment. */
  public void keepProfile(String queryId, User user, boolean fullScan) {
    String text =
        """
        Summary:
           - Profile ID: %s
        SegmentIterator:
           - AnnIndexFallbackBruteForceCnt: %s
           - AnnIndexTopNSearchCnt: %s
        """
            .formatted(queryId, fullScan ? 1 : 0, fullScan ? 0 : 1);
    profiles.put(queryId, new Profile(user.name(), text));
  }

  public Optional<Profile> profile(String queryId) {
    return Optional.ofNullable(profiles.get(queryId));
  }
}
