/**
 * The list of settings, and the value that holds a user's choices. The option classes of {@code
 * imgest.api} are typed views of that value. None of this is public API.
 */
@imgest.api.Internal
@NullMarked
package imgest.api.settings;

import org.jspecify.annotations.NullMarked;
