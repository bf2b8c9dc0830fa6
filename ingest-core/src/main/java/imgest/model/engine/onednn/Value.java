package imgest.model.engine.onednn;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A [b, tokens, width] value of a forward pass. A layer's output is put off until it is needed, so
 * that the activation or the residual sum that follows it can be fused into the product. So is a
 * plain norm, which the rounding that follows it may do on its way.
 */
final class Value {
  private final int tokens;
  private final int width;
  private @Nullable Deferred deferred;
  private @Nullable Unnormed unnormed;
  private @Nullable Tensor tensor;
  private @Nullable Object rounded;

  /** A layer that is still to be applied. */
  record Deferred(Product product, Value input, Fused.@Nullable Function activation) {}

  /** A norm without a gain or a bias that is still to be applied. Its input must outlast it. */
  record Unnormed(Tensor input, float epsilon) {}

  Value(int tokens, Unnormed unnormed) {
    this.tokens = tokens;
    this.width = unnormed.input().width();
    this.unnormed = unnormed;
  }

  Value(int tokens, Tensor tensor) {
    this.tokens = tokens;
    this.width = tensor.width();
    this.tensor = tensor;
  }

  Value(int width, Deferred deferred) {
    this.tokens = deferred.input().tokens;
    this.width = width;
    this.deferred = deferred;
  }

  int tokens() {
    return tokens;
  }

  int width() {
    return width;
  }

  /** Returns the layer that would give it, unless it has been worked out. */
  @Nullable Deferred deferred() {
    return deferred;
  }

  /** Returns the norm that would give it, unless it has been worked out. */
  @Nullable Unnormed unnormed() {
    return unnormed;
  }

  /** Returns its numbers in this type, working them out if need be. */
  Tensor in(Workspace space, NumberType type) {
    if (deferred != null) {
      tensor = deferred.product().apply(space, deferred.input(), deferred.activation(), null, type);
      deferred = null;
    }
    if (unnormed != null) {
      Tensor input = unnormed.input();
      tensor = space.tensor(NumberType.FP32, input.rows(), width);
      space.run(Calls.norm(input.whole(), unnormed.epsilon(), tensor.whole()));
      unnormed = null;
    }
    Tensor held = requireNonNull(tensor);
    if (held.type() == type) {
      return held;
    }
    Tensor converted = space.tensor(type, held.rows(), width);
    space.run(Calls.copy(held.whole(), converted.whole()));
    return converted;
  }

  /**
   * Returns it rounded to 8 bits, once for all the layers that read it. They must have one feed.
   */
  <T> T rounded(Class<T> form, Supplier<T> rounding) {
    if (!form.isInstance(rounded)) {
      rounded = rounding.get();
    }
    return form.cast(rounded);
  }
}
