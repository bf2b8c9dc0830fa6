package imgest.io;

import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.api.Internal;

/** Holds the one JSON mapper. It is slow to build, so it is built when a command first uses it. */
@Internal
public final class Jackson {
  /** Has Jackson's default settings. For others, derive a reader, a writer or a copy from it. */
  public static final ObjectMapper JSON = new ObjectMapper();

  private Jackson() {}
}
