/** Finds copies: the vectors name candidates, and the files themselves decide. */
@imgest.api.Internal
@NullMarked
package imgest.dataset.duplicates;

import org.jspecify.annotations.NullMarked;
