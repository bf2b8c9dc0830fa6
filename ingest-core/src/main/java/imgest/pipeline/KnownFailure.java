package imgest.pipeline;

import imgest.api.FileStamp;
import java.io.Serializable;

/**
 * A note of a file that failed, on its way between machines.
 *
 * @param decoder says when it is worth trying again
 */
public record KnownFailure(String path, long size, long modifiedMillis, String reason, int decoder)
    implements Serializable {
  public FileStamp stamp() {
    return new FileStamp(size, modifiedMillis);
  }
}
