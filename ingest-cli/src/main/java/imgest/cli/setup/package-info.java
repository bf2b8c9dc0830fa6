/** The commands that help to choose a model, make a table and check an installation. */
@Internal
@NullMarked
package imgest.cli.setup;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
