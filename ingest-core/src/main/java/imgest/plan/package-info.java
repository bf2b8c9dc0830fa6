/** Compares a scan with the store's rows, to find what needs embedding and what is missing. */
@imgest.api.Internal
@NullMarked
package imgest.plan;

import org.jspecify.annotations.NullMarked;
