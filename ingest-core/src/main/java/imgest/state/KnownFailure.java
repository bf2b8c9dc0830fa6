package imgest.state;

import imgest.row.Version;
import java.io.Serializable;

/**
 * A note of an item that failed.
 *
 * @param decoder says when it is worth trying again
 */
public record KnownFailure(String path, Version version, String reason, int decoder)
    implements Serializable {}
