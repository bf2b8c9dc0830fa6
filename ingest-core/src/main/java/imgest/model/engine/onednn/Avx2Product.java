package imgest.model.engine.onednn;

import imgest.model.arch.Linear;
import imgest.model.engine.avx2.Panels;
import imgest.model.engine.avx2.RoundedTokens;
import org.jspecify.annotations.Nullable;

/** An int8 layer on imgest's own kernel, which reads the packed weights where they are mapped. */
final class Avx2Product implements Product {
  private final Linear layer;
  private final NativeBuffer packed;
  private final Mixer mixer;

  /** Takes what {@link Panels#pack} gave. */
  Avx2Product(Linear layer, NativeBuffer packed) {
    this.layer = layer;
    this.packed = packed;
    this.mixer = new Mixer(layer);
  }

  @Override
  public Tensor apply(
      Workspace space,
      Value input,
      Fused.@Nullable Function activation,
      @Nullable Tensor residual,
      NumberType type) {
    RoundedTokens tokens =
        input.rounded(RoundedTokens.class, () -> round(space, mixer.even(space, input)));
    Tensor result = space.tensor(NumberType.FP32, tokens.count(), layer.outputs());
    new Panels(packed.address(), layer.inputs(), layer.outputs())
        .multiply(
            tokens, result.buffer().address(), residual == null ? 0 : residual.buffer().address());
    if (activation != null) {
      space.run(Calls.map(activation, result.whole(), result.whole()));
    }
    return result;
  }

  private static RoundedTokens round(Workspace space, Tensor x) {
    NativeBuffer memory = space.take(RoundedTokens.bytesNeeded(x.rows(), x.width()));
    RoundedTokens tokens = new RoundedTokens(memory.address(), x.rows(), x.width());
    tokens.round(padded(space, x).buffer().address());
    return tokens;
  }

  private static Tensor padded(Workspace space, Tensor x) {
    int width = RoundedTokens.paddedWidth(x.width());
    if (width == x.width()) {
      return x;
    }
    Tensor padded = space.tensor(NumberType.FP32, x.rows(), width);
    padded.put(0, x, 0, x.rows());
    byte[] zeros = new byte[padded.rowBytes() - x.rowBytes()];
    for (int row = 0; row < x.rows(); row++) {
      padded.buffer().bytes().put(row * padded.rowBytes() + x.rowBytes(), zeros);
    }
    return padded;
  }
}
