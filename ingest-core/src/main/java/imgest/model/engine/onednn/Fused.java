package imgest.model.engine.onednn;

import imgest.model.arch.Activation;
import java.util.List;
import org.bytedeco.dnnl.global.dnnl;
import org.jspecify.annotations.Nullable;

/**
 * What a primitive does to its result before it stores it, in this order.
 *
 * @param scales one for each output of a product with int8 weights
 * @param addends each of the result's shape, or one row of it
 */
record Fused(@Nullable Operand scales, @Nullable Function function, List<Operand> addends) {
  static final Fused NOTHING = new Fused(null, null, List.of());

  /** A function of each value, as oneDNN names it. */
  record Function(int algorithm, float alpha) {
    static Function of(Activation activation) {
      return switch (activation) {
        case GELU -> new Function(dnnl.dnnl_eltwise_gelu_erf, 0);
        case GELU_TANH -> new Function(dnnl.dnnl_eltwise_gelu_tanh, 0);
        case QUICK_GELU -> new Function(dnnl.dnnl_eltwise_swish, 1.702f);
        case SILU -> new Function(dnnl.dnnl_eltwise_swish, 1);
      };
    }

    static Function times(float factor) {
      return new Function(dnnl.dnnl_eltwise_linear, factor);
    }
  }
}
