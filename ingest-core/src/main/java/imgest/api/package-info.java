/**
 * The value types and errors that {@code imgest.Imgest} takes and returns. Nothing here depends on
 * a library. What is marked {@link imgest.api.Internal} may change in any release.
 */
@NullMarked
package imgest.api;

import org.jspecify.annotations.NullMarked;
