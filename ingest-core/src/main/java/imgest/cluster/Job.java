package imgest.cluster;

import imgest.source.PathMap;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What an executor needs to do as the driver would. It travels in tasks, and never in Spark's
 * settings, which its pages and logs show.
 *
 * @param arguments the command line
 * @param variables laid over the executor's own, with any password
 * @param store an address or a folder, or empty if the rows go elsewhere
 * @param roots absolute
 * @param paths as the driver resolved them, since an executor has another working folder
 */
record Job(
    String runId,
    List<String> arguments,
    Map<String, String> variables,
    String store,
    List<String> roots,
    PathMap paths,
    String workingFolder)
    implements Serializable {
  boolean loadsIntoDoris() {
    return store.startsWith("doris://");
  }

  @Override
  public String toString() {
    return runId;
  }
}
