/** Moves rows that already exist into a store: from another store, or from a file. */
@imgest.api.Internal
@NullMarked
package imgest.transfer;

import org.jspecify.annotations.NullMarked;
