/**
 * An 8-bit matrix product for x86 processors that have AVX2 but no dot-product instruction.
 *
 * <p>Libraries widen each pair of products to 32 bits at once, which takes a second multiplication.
 * This one adds 32 products in 16 bits before it widens them, and is half as fast again. {@link
 * imgest.model.engine.avx2.Tiling} says why those sums cannot overflow.
 *
 * <p>Java 17 cannot express these instructions, so the two kernels are assembled when they are
 * first needed, as oneDNN's own are. They follow the System V calling convention, and need Linux.
 */
@imgest.api.Internal
@NullMarked
package imgest.model.engine.avx2;

import org.jspecify.annotations.NullMarked;
