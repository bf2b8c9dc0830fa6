package imgest.cluster.ingest;

import imgest.api.settings.Settings;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What an executor needs to do as the driver would. It travels in tasks, and never in Spark's
 * settings, which its pages and logs show.
 *
 * @param settings the driver's, with its run's options
 * @param variables laid over the executor's own, with any password
 * @param store an address or a folder, or empty if the rows go elsewhere
 * @param roots absolute
 */
record Job(
    String runId,
    Settings settings,
    Map<String, String> variables,
    String store,
    List<String> roots)
    implements Serializable {
  boolean loadsIntoDoris() {
    return store.startsWith("doris://");
  }

  @Override
  public String toString() {
    return runId;
  }
}
