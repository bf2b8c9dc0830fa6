/** Turns items into rows: reads them, reuses known vectors, decodes, and runs the model. */
@imgest.api.Internal
@NullMarked
package imgest.embed;

import org.jspecify.annotations.NullMarked;
