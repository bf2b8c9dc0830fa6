/** Fetches the pictures that URLs name. */
@imgest.api.Internal
@NullMarked
package imgest.source.web;

import org.jspecify.annotations.NullMarked;
