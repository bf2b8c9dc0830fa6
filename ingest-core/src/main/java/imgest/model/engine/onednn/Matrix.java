package imgest.model.engine.onednn;

import imgest.model.arch.Linear;
import java.lang.ref.Reference;
import org.bytedeco.dnnl.global.dnnl;

/** A layer's weights as the [inputs, outputs] operand of oneDNN's matrix product. */
final class Matrix {
  private final NativeBuffer memory;
  private final Operand operand;
  private final long descriptor;

  private Matrix(NativeBuffer memory, Operand operand, long descriptor) {
    this.memory = memory;
    this.operand = operand;
    this.descriptor = descriptor;
  }

  /** Uses row-major [outputs, inputs] values where they lie, from an offset in the buffer. */
  static Matrix at(NativeBuffer memory, long offset, NumberType type, Linear layer) {
    long[] sizes = {layer.inputs(), layer.outputs()};
    Layout transposed = new Layout.Strided(type, sizes, 1, layer.inputs());
    return new Matrix(memory, new Operand(transposed, memory.address() + offset), 0);
  }

  /** Returns a copy in the order in which this CPU's kernel reads it, for items of these tokens. */
  Matrix packed(Workspace space, NumberType type, Linear layer, int tokens) {
    Call product =
        Calls.matmul(
            new Operand(Layout.dense(type, tokens, layer.inputs()), 0),
            new Operand(Layout.any(type, layer.inputs(), layer.outputs()), 0),
            null,
            Fused.NOTHING,
            new Operand(Layout.dense(NumberType.FP32, tokens, layer.outputs()), 0));
    long chosen =
        product.planned(
            plan ->
                Layout.describedBy(Primitive.descriptor(plan, dnnl.DNNL_ARG_WEIGHTS)).describe());
    NativeBuffer copy = NativeBuffer.allocate(Dnnl.memoryDescGetSize(chosen));
    Matrix packed = new Matrix(copy, copy.as(Layout.describedBy(chosen)), chosen);
    try {
      space.run(Calls.copy(operand, packed.operand));
    } finally {
      Reference.reachabilityFence(memory);
    }
    return packed;
  }

  Operand operand() {
    return operand;
  }

  void close() {
    Dnnl.memoryDescDestroy(descriptor);
  }
}
