/** The commands that query, export and change stored rows. */
@Internal
@NullMarked
package imgest.cli.dataset;

import imgest.api.Internal;
import org.jspecify.annotations.NullMarked;
