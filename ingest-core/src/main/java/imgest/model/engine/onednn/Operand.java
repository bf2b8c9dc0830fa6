package imgest.model.engine.onednn;

/** Values that a primitive reads or writes. */
record Operand(Layout layout, long address) {}
