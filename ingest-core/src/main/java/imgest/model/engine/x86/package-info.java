/**
 * An 8-bit matrix product for x86 processors that have AVX2 or VNNI.
 *
 * <p>Unlike oneDNN's, it applies each token's own step as it stores the result, and reads weights
 * straight from a mapped file, so that a start packs nothing.
 *
 * <p>Java 17 cannot express these instructions, so the two kernels are assembled when they are
 * first needed, as oneDNN's own are. They follow the System V calling convention, and need Linux.
 */
@imgest.api.Internal
@NullMarked
package imgest.model.engine.x86;

import org.jspecify.annotations.NullMarked;
