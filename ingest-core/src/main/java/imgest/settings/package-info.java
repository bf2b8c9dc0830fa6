/** What the user has chosen, as one value that every shell fills. */
@imgest.api.Internal
@NullMarked
package imgest.settings;

import org.jspecify.annotations.NullMarked;
