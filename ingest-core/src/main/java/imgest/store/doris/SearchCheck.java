package imgest.store.doris;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.row.KeyRange;
import imgest.store.Checklist;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Runs one search, and reads in its query profile whether the ANN index served it. EXPLAIN cannot
 * tell, because a BE decides that for each segment.
 */
record SearchCheck(DorisClient client, Table table, Checklist list) {
  private static final int HITS = 10;
  private static final int PROFILE_READS = 6;
  private static final String CANNOT_TELL = "Cannot tell whether the ANN index serves searches. ";

  /** Apache Doris's counters of the segments that were searched by index, and by a scan. */
  private static final String INDEXED = "AnnIndexTopNSearchCnt";

  private static final String SCANNED = "AnnIndexFallbackBruteForceCnt";

  String run() {
    String vector = Sql.name(table.vector().name());
    List<float[]> sample =
        client
            .sql()
            .query(
                "read " + table.address().name(),
                "SELECT " + vector + table.fromEmbedded() + " LIMIT 1",
                List.of(),
                row -> Sql.parseVector(row.getString(1)));
    if (sample.isEmpty()) {
      return "not tried: the table is empty";
    }
    TableSearch search =
        new TableSearch(
            table,
            client.sql(),
            new Listener() {
              @Override
              public void warning(String message) {
                list.warn(message);
              }
            });
    search.run(sample.get(0), HITS, KeyRange.ALL);
    try {
      String queryId =
          client.sql().profile("profile a search", search.firstSql(sample.get(0), HITS));
      return judge(awaitProfile(queryId), queryId, list);
    } catch (ImgestException e) {
      if (e.code() == ErrorCode.INTERRUPTED) {
        throw e;
      }
      return list.warn(CANNOT_TELL + e.getMessage());
    }
  }

  /** The BEs report after the query has ended, so this reads until the profile stands still. */
  private String awaitProfile(String queryId) {
    List<String> path = List.of("rest", "v2", "manager", "query", "profile", "text", queryId);
    String profile = client.http().get(path, Map.of()).body();
    for (int reads = 1; reads < PROFILE_READS; reads++) {
      client.retries.pause();
      String earlier = profile;
      profile = client.http().get(path, Map.of()).body();
      if (hasCounters(profile) && profile.equals(earlier)) {
        break;
      }
    }
    return profile;
  }

  /** Returns what a profile says of its search, and warns unless the index served all of it. */
  static String judge(String profile, String queryId, Checklist list) {
    if (!hasCounters(profile)) {
      return list.warn(
          CANNOT_TELL
              + "The FE gave no profile with %s for the query %s. Look for it on the FE's QueryProfile page."
                  .formatted(INDEXED, queryId));
    }
    if (!counted(INDEXED, profile)) {
      return list.warn(
          "A search read the whole table, and not its ANN index (see the profile of the query %s). That is right, but slow on a large table. Compaction helps if rows were just replaced or deleted."
              .formatted(queryId));
    }
    return counted(SCANNED, profile)
        ? list.warn(
            "The ANN index served only part of a search: some segments were scanned (see the profile of the query %s). Doris does that after rows were replaced or deleted, until compaction."
                .formatted(queryId))
        : "the ANN index served a search, by the profile of the query " + queryId;
  }

  private static boolean hasCounters(String profile) {
    return profile.contains(INDEXED) || profile.contains(SCANNED);
  }

  /** A counter appears once for each scan, and may also be summed up. */
  private static boolean counted(String counter, String profile) {
    return Pattern.compile(counter + ":\\s*(?:sum\\s+)?[1-9]").matcher(profile).find();
  }
}
