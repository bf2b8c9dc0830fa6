/** The {@code catalog} commands, which keep saved connections. */
@Internal
@NullMarked
package imgest.cli.catalog;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
