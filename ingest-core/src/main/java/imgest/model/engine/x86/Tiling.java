package imgest.model.engine.x86;

import imgest.model.arch.Linear;

/**
 * A set of instructions that the kernels use, with the sizes on which they and the packed weights
 * agree.
 *
 * <p>A product is worked out in tiles of a few tokens by a few vectors of outputs, over spans of 64
 * inputs. A <i>line</i> is four bytes for each output of a tile. A tile's weights are a
 * <i>panel</i>: lines of weights, then a line of scales, and then a line of biases. Each sum's
 * weights follow a line with the value at which it starts.
 */
public enum Tiling {
  /** Sums of 16 bits, which start again in each span. */
  AVX2(4, 3, 32),
  /** Sums of 32 bits, over all the inputs. */
  AVX_VNNI(4, 3, 32),
  /** The same, with twice as many registers that are twice as long. */
  AVX512_VNNI(6, 4, 64),
  /** The same, on a CPU that also has bf16. */
  AVX512_BF16(6, 4, 64),
  /** The same, in registers that each hold a matrix. */
  AMX(2 * AmxConfig.ROWS, 2, 64);

  static final int SPAN = 64;

  /** One instruction takes four inputs for each output. */
  static final int STEPS = SPAN / 4;

  /** The instruction takes tokens unsigned, so this is added to them. */
  static final int ZERO = 128;

  static final int LARGEST = 127;

  /** The most tokens of a tile. */
  final int tokens;

  final int vectors;
  final int vectorBytes;

  Tiling(int tokens, int vectors, int vectorBytes) {
    this.tokens = tokens;
    this.vectors = vectors;
    this.vectorBytes = vectorBytes;
  }

  /** Says whether the layer fills a panel. */
  public boolean fits(Linear layer) {
    return layer.outputs() >= outputs();
  }

  /** Says whether the product kernel can apply GELU. That takes FMA, which AVX2 does not imply. */
  public boolean hasGelu() {
    return hasDotProduct();
  }

  /** Assembles a kernel now, so that a system which forbids that says so early. */
  public void loadKernels() {
    RoundingKernel.of(this, null);
  }

  /** Says whether there is bf16: for products to write, for mixing to read, and for attention. */
  public boolean hasBfloats() {
    return this == AMX || this == AVX512_BF16;
  }

  /** Returns the tokens of each tile. AMX shares them out evenly, so that little is padding. */
  int tokensOfTile(int count) {
    return this == AMX ? 2 * covering(count, 2 * covering(count, tokens)) : tokens;
  }

  /**
   * Returns which four bytes of a token's span hold the inputs of a step, as rounding left them.
   */
  int placeOfStep(int step) {
    int lanes = vectorBytes / 16;
    int inVector = step % (4 * lanes);
    return step - inVector + inVector % lanes * 4 + inVector / lanes;
  }

  boolean is512() {
    return vectorBytes == 64;
  }

  boolean hasDotProduct() {
    return this != AVX2;
  }

  Assembler.Register vector(int number) {
    return is512() ? Assembler.zmm(number) : Assembler.ymm(number);
  }

  int lineBytes() {
    return vectors * vectorBytes;
  }

  int outputs() {
    return lineBytes() / Float.BYTES;
  }

  int panelBytes(int inputs) {
    int spans = covering(inputs, SPAN);
    int starts = hasDotProduct() ? 1 : spans;
    return (starts + spans * STEPS + 2) * lineBytes();
  }

  static int covering(int count, int size) {
    return (count + size - 1) / size;
  }
}
