/** Work on stored rows: search, list, duplicates, move, remove, and checks of a store. */
@imgest.api.Internal
@NullMarked
package imgest.dataset;

import org.jspecify.annotations.NullMarked;
