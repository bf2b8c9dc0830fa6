/**
 * What {@code imgest spark} does, against the interfaces of {@link imgest.bridge}, so that no class
 * of Spark is needed here.
 *
 * <p>An ingest is a few {@link imgest.cluster.PartitionStep}s over datasets of {@link
 * imgest.cluster.Element}s: list the folders level by level, compare ranges of keys with the table,
 * and embed. The driver sees only each task's {@link imgest.cluster.Findings}.
 */
@Internal
@NullMarked
package imgest.cluster;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
