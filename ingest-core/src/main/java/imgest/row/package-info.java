/** The values that pass between the stages: items, rows, their columns, and filters. */
@imgest.api.Internal
@NullMarked
package imgest.row;

import org.jspecify.annotations.NullMarked;
