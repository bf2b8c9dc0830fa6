package imgest.state;

import imgest.row.Version;
import java.io.Serializable;

/**
 * A note of a file that failed, on its way between machines.
 *
 * @param decoder says when it is worth trying again
 */
public record KnownFailure(String path, long size, long modifiedMillis, String reason, int decoder)
    implements Serializable {
  public Version stamp() {
    return new Version(size, modifiedMillis);
  }
}
