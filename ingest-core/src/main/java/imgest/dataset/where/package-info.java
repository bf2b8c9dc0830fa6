/** Reads the text of {@code --where} into a filter, and checks it against a store's columns. */
@imgest.api.Internal
@NullMarked
package imgest.dataset.where;

import org.jspecify.annotations.NullMarked;
