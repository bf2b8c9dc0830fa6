/**
 * Runs a tower on oneDNN's kernels, one operation after another on the calling thread.
 *
 * <p>{@link imgest.model.engine.onednn.OneDnnRunner} holds the weights, which all threads share.
 * Each call borrows a {@code Workspace} with its own memory and primitives. Addresses are plain
 * numbers, and stay valid because those two keep the buffers behind them.
 */
@imgest.api.Internal
@NullMarked
package imgest.model.engine.onednn;

import org.jspecify.annotations.NullMarked;
