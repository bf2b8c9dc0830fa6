package imgest.model.engine.x86;

/**
 * What the rounding kernel may do to each token first, which saves a pass over all of them. It
 * takes the registers of AVX-512.
 */
public sealed interface Preparation permits Mixing, Normalising {
  /** Returns the size of a token before it is prepared. */
  int tokenBytes();

  /**
   * Returns code that reads a token at RSI, and writes it in fp32 at RDX. It overwrites those two,
   * RCX, R11 and every vector.
   */
  byte[] code();
}
