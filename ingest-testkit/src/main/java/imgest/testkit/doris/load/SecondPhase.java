package imgest.testkit.doris.load;

import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.storage.Casts;
import imgest.testkit.doris.storage.Cluster;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Labels;
import java.util.Map;

/** Commits or aborts the transaction that a two-phase load left open. */
public final class SecondPhase {
  private SecondPhase() {}

  /** The reply. Connectors match on the text of a refusal to tell a repeat from a loss. */
  public record Verdict(String status, String msg) {}

  public static Verdict run(Cluster cluster, String database, Map<String, String> headers) {
    String id = headers.getOrDefault("txn_id", "");
    String label = headers.getOrDefault("label", "");
    String operation = headers.getOrDefault("txn_operation", "");
    Long number = (Long) Casts.cast(id, ColumnType.BIGINT);
    if (!id.isEmpty() && number == null) {
      return new Verdict("INTERNAL_ERROR", "convert txn_id [" + id + "] failed, reason=stoull");
    }
    if (!operation.matches("commit|abort")) {
      return new Verdict("INTERNAL_ERROR", "transaction operation should be 'commit' or 'abort'");
    }
    try {
      BasicAuth auth =
          BasicAuth.of(headers)
              .orElseThrow(() -> DorisException.of("no valid Basic authorization"));
      auth.authenticate(cluster)
          .orElseThrow(() -> DorisException.of(auth.refusal()))
          .require(Privilege.LOAD);
      Labels labels = cluster.database(database).labels();
      long transaction = number != null ? number : labels.idOf(label);
      if (operation.equals("commit")) {
        labels.commit(transaction).run();
      } else {
        labels.abort(transaction);
      }
    } catch (DorisException e) {
      return new Verdict("ANALYSIS_ERROR", "TStatus: " + e.getMessage());
    }
    return new Verdict(
        "Success",
        (label.isEmpty() ? "" : "label [" + label + "] ")
            + (id.isEmpty() ? "" : "transaction [" + id + "] ")
            + operation
            + " successfully.");
  }
}
