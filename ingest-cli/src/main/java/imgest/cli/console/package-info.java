/** The standard streams, progress displays and the stop signal. */
@Internal
@NullMarked
package imgest.cli.console;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
