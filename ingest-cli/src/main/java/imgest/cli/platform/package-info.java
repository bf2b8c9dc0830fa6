/** The {@code spark} and {@code flink} commands, and the processes that they start. */
@Internal
@NullMarked
package imgest.cli.platform;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
