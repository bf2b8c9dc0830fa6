/** Turns an item's bytes into parts, each a picture that the model can take. */
@imgest.api.Internal
@NullMarked
package imgest.media;

import org.jspecify.annotations.NullMarked;
