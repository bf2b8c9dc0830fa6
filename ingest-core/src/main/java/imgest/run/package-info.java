/**
 * One run: it joins a source, the plan, the embedder and a store, and then prunes and exports. The
 * store is the truth. The state folder only saves work, and is written after the store has
 * confirmed.
 */
@imgest.api.Internal
@NullMarked
package imgest.run;

import org.jspecify.annotations.NullMarked;
