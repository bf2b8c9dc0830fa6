/** The {@code workflow} commands. */
@Internal
@NullMarked
package imgest.cli.workflow;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
