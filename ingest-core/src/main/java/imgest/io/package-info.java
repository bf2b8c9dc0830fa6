/** Small helpers for files, text and JSON, which every other package may use. */
@imgest.api.Internal
@NullMarked
package imgest.io;

import org.jspecify.annotations.NullMarked;
