/** Chooses a store's model, checks that the two share a vector space, and loads it. */
@imgest.api.Internal
@NullMarked
package imgest.space;

import org.jspecify.annotations.NullMarked;
