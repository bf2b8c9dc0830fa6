package imgest.model.engine.avx2;

/**
 * The sizes and limits on which the kernels and the packed weights agree.
 *
 * <p>A product is worked out in tiles of 4 tokens by 24 outputs, over spans of 64 inputs. Within a
 * span, each output has two 16-bit sums. The first takes inputs 0 and 1 of every four, and the
 * second takes 2 and 3. The 32 inputs of one sum are a <i>strand</i>.
 *
 * <p>A sum is the dot product of a strand of the token and a strand of the weights, so it is at
 * most the product of their lengths. Both are scaled to keep that product within 16 bits, whatever
 * the input is. On its way a sum may wrap around, which does not change where it ends.
 */
final class Tiling {
  static final int TOKENS = 4;
  static final int VECTORS = 3;
  static final int VECTOR_BYTES = 32;
  static final int OUTPUTS = VECTORS * VECTOR_BYTES / Float.BYTES;
  static final int SPAN = 64;

  /** One instruction takes four inputs for each output. */
  static final int STEPS = SPAN / 4;

  /** The size of four bytes for each output of a tile. */
  static final int LINE_BYTES = VECTORS * VECTOR_BYTES;

  /** A span's weights follow a line with the values at which its sums start. */
  static final int SPAN_BYTES = (1 + STEPS) * LINE_BYTES;

  /** The instruction takes tokens unsigned, so this is added to them. */
  static final int ZERO = 128;

  static final int LARGEST = 127;

  /** Rounding moves each of a strand's 32 values by up to a half, and this allows a little more. */
  private static final double ROUNDING = 2.9;

  /** The most that a strand of a token may measure before it is rounded. */
  static final double TOKEN_LENGTH = 180;

  /** The most that a strand of weights may measure before it is rounded. */
  static final double WEIGHT_LENGTH = Short.MAX_VALUE / (TOKEN_LENGTH + ROUNDING) - ROUNDING;

  private Tiling() {}

  static int covering(int count, int size) {
    return (count + size - 1) / size;
  }

  /** Returns the size of a tile's weights: its spans, a line of scales and a line of biases. */
  static int panelBytes(int inputs) {
    return covering(inputs, SPAN) * SPAN_BYTES + 2 * LINE_BYTES;
  }
}
