package imgest.model.engine.onednn;

/** Rows of numbers in a workspace's memory. A batch has a row for each token of each item. */
record Tensor(NativeBuffer buffer, NumberType type, int rows, int width) {
  Operand whole() {
    return rows(0, rows);
  }

  Operand rows(int first, int count) {
    return new Operand(Layout.dense(type, count, width), addressOfRow(first));
  }

  /** Returns all its values, grouped into other axes. */
  Operand reshaped(long... sizes) {
    return buffer.as(Layout.dense(type, sizes));
  }

  long addressOfRow(int row) {
    return buffer.address() + (long) row * rowBytes();
  }

  int rowBytes() {
    return width * type.bytes;
  }

  /** Copies rows from a tensor whose own are no wider. */
  void put(int row, Tensor from, int first, int count) {
    for (int i = 0; i < count; i++) {
      int size = from.rowBytes();
      buffer.bytes().put((row + i) * rowBytes(), from.buffer.bytes(), (first + i) * size, size);
    }
  }
}
