/** The state folder: locks, run records, known failures, and notes on a two-column table. */
@imgest.api.Internal
@NullMarked
package imgest.state;

import org.jspecify.annotations.NullMarked;
