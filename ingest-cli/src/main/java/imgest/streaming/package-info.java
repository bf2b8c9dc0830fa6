/**
 * What {@code imgest flink sql} and the SQL functions do, against the interfaces of {@link
 * imgest.bridge}, so that no class of Flink is needed here.
 */
@Internal
@NullMarked
package imgest.streaming;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
