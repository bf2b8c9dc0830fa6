package imgest.model.engine.x86;

/**
 * Attention's two products for a block of queries, with one set of instructions. The code finds its
 * addresses in the registers of {@link AttentionKernel}, and may overwrite RCX, RDX, RSI, R10, R11
 * and every vector.
 */
interface HeadProducts {
  /** Returns the number of which a block's queries must be a multiple. */
  int queriesAtOnce();

  /** Emits the kernel's body, within what sets the CPU up for it. */
  void around(Assembler code, Runnable body);

  /** Emits code that multiplies the queries by the keys, and stores the scores. */
  void score(Assembler code, int queries);

  /** Emits code that weighs the values by the shares, and stores them divided by their sum. */
  void weigh(Assembler code, int queries);
}
