package imgest.model.engine.onednn;

import imgest.model.arch.Activation;
import imgest.model.arch.Linear;
import imgest.model.arch.Linear.Feed;
import imgest.model.engine.x86.Finish;
import imgest.model.engine.x86.Mixing;
import imgest.model.engine.x86.Normalising;
import imgest.model.engine.x86.Panels;
import imgest.model.engine.x86.Preparation;
import imgest.model.engine.x86.RoundedTokens;
import imgest.model.engine.x86.Tiling;
import org.jspecify.annotations.Nullable;

/** An int8 layer on imgest's own kernel, which reads the packed weights where they are mapped. */
final class AssembledProduct implements Product {
  private static final Fused.Function GELU = Fused.Function.of(Activation.GELU);

  private final Tiling tiling;
  private final Linear layer;
  private final NativeBuffer packed;
  private final Mixer mixer;

  /** Takes what {@link Panels#pack} gave. */
  AssembledProduct(Tiling tiling, Linear layer, NativeBuffer packed) {
    this.tiling = tiling;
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
    RoundedTokens tokens = input.rounded(RoundedTokens.class, () -> round(space, input));
    boolean gelu = GELU.equals(activation) && tiling.hasGelu();
    boolean bfloats = type == NumberType.BF16 && tiling.hasBfloats() && residual == null;
    Tensor result = space.tensor(bfloats ? type : NumberType.FP32, tokens.count(), layer.outputs());
    new Panels(tiling, packed.address(), layer.inputs(), layer.outputs())
        .multiply(
            tokens,
            new Finish(gelu, residual != null, bfloats),
            result.buffer().address(),
            residual == null ? 0 : residual.buffer().address());
    if (activation != null && !gelu) {
      space.run(Calls.map(activation, result.whole(), result.whole()));
    }
    return result;
  }

  private RoundedTokens round(Workspace space, Value input) {
    int width = input.width();
    Value.Unnormed unnormed = input.unnormed();
    if (layer.feed() == Feed.UNEVEN && Mixing.fits(tiling, width)) {
      // An MLP's activations are asked for in bf16, in which they fit a core's cache.
      boolean bfloats = tiling.hasBfloats() && input.deferred() != null;
      Tensor x = input.in(space, bfloats ? NumberType.BF16 : NumberType.FP32);
      return round(space, x, new Mixing(width, bfloats));
    }
    if (layer.feed() == Feed.STANDARD && unnormed != null && Normalising.fits(tiling, width)) {
      return round(space, unnormed.input(), new Normalising(width, unnormed.epsilon()));
    }
    return round(space, mixer.even(space, input), null);
  }

  private RoundedTokens round(Workspace space, Tensor x, @Nullable Preparation preparation) {
    NativeBuffer memory = space.take(RoundedTokens.bytesNeeded(x.rows(), x.width()));
    RoundedTokens tokens = new RoundedTokens(tiling, memory.address(), x.rows(), x.width());
    tokens.round(padded(space, x).buffer().address(), preparation);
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
