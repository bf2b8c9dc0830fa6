/** Writes local files safely. */
@imgest.api.Internal
@NullMarked
package imgest.io;

import org.jspecify.annotations.NullMarked;
