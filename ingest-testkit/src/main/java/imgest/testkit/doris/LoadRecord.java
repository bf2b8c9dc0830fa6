package imgest.testkit.doris;

import java.util.Map;

/**
 * One Stream Load that reached a backend.
 *
 * @param label the label sent, or the one the backend made up
 * @param headers the request's headers, by lower-case name
 * @param rowCount the rows this request committed or precommitted, tombstones included
 * @param status the reply's {@code Status}
 * @param message the reply's {@code Message}
 */
public record LoadRecord(
    String label, Map<String, String> headers, int rowCount, String status, String message) {
  public LoadRecord {
    headers = Map.copyOf(headers);
  }
}
