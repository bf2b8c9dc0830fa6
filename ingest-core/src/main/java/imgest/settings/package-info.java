/** The settings, as one process uses them. */
@imgest.api.Internal
@NullMarked
package imgest.settings;

import org.jspecify.annotations.NullMarked;
