/**
 * What {@code imgest spark ingest} does.
 *
 * <p>An ingest is a few {@link PartitionStep}s over datasets of {@link Element}s: list the folders
 * level by level, compare ranges of keys with the table, and embed. The driver sees only each
 * task's {@link TaskFindings}.
 */
@Internal
@NullMarked
package imgest.cluster.ingest;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
