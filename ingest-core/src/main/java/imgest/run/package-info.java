/**
 * One run. The plan compares the scan with the store's rows, and the stages overlap:
 *
 * <pre>
 * scan and plan (1 thread) -> decode (a thread a core) -> embed -> store (the caller's thread)
 * </pre>
 *
 * <p>Bounded queues join them, so a slow store slows the rest. The store is the truth; the state
 * folder only saves work, and is written after the store has confirmed.
 */
@imgest.api.Internal
@NullMarked
package imgest.run;

import org.jspecify.annotations.NullMarked;
