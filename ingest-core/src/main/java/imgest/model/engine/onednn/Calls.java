package imgest.model.engine.onednn;

import static org.bytedeco.dnnl.global.dnnl.DNNL_ARG_BIAS;
import static org.bytedeco.dnnl.global.dnnl.DNNL_ARG_SCALE;
import static org.bytedeco.dnnl.global.dnnl.DNNL_ARG_SHIFT;
import static org.bytedeco.dnnl.global.dnnl.DNNL_ARG_SRC;
import static org.bytedeco.dnnl.global.dnnl.DNNL_ARG_SRC_1;
import static org.bytedeco.dnnl.global.dnnl.DNNL_ARG_WEIGHTS;
import static org.bytedeco.dnnl.global.dnnl.dnnl_forward_inference;

import org.bytedeco.dnnl.global.dnnl;
import org.jspecify.annotations.Nullable;

/** Makes the calls of each oneDNN primitive that imgest uses. */
final class Calls {
  private static final long ENGINE = OneDnn.engine();

  private Calls() {}

  static Call matmul(Operand x, Operand y, @Nullable Operand bias, Fused fused, Operand result) {
    Call.Planner planner =
        (out, in, attributes) ->
            bias == null
                ? Dnnl.matmulPrimitiveDescCreate(out, ENGINE, in[0], in[1], 0, in[2], attributes)
                : Dnnl.matmulPrimitiveDescCreate(
                    out, ENGINE, in[0], in[1], in[2], in[3], attributes);
    Call call = new Call(planner, fused, "matmul").with(DNNL_ARG_SRC, x).with(DNNL_ARG_WEIGHTS, y);
    return (bias == null ? call : call.with(DNNL_ARG_BIAS, bias)).into(result);
  }

  /** Adds, where each axis of y is as long as that of x, or is 1 and is repeated. */
  static Call add(Operand x, Operand y, Operand result) {
    return binary(dnnl.dnnl_binary_add, x, y, Fused.NOTHING, result);
  }

  /** Multiplies, with y repeated as in {@link #add}. */
  static Call multiply(Operand x, Operand y, Fused fused, Operand result) {
    return binary(dnnl.dnnl_binary_mul, x, y, fused, result);
  }

  private static Call binary(int algorithm, Operand x, Operand y, Fused fused, Operand result) {
    Call.Planner planner =
        (out, in, attributes) ->
            Dnnl.binaryPrimitiveDescCreate(out, ENGINE, algorithm, in[0], in[1], in[2], attributes);
    return new Call(planner, fused, "binary", algorithm)
        .with(DNNL_ARG_SRC, x)
        .with(DNNL_ARG_SRC_1, y)
        .into(result);
  }

  static Call map(Fused.Function function, Operand x, Operand result) {
    int algorithm = function.algorithm();
    float alpha = function.alpha();
    Call.Planner planner =
        (out, in, attributes) ->
            Dnnl.eltwiseForwardPrimitiveDescCreate(
                out, ENGINE, dnnl_forward_inference, algorithm, in[0], in[1], alpha, 0, attributes);
    return new Call(planner, Fused.NOTHING, "map", algorithm, alpha)
        .with(DNNL_ARG_SRC, x)
        .into(result);
  }

  /** Takes the softmax of each row of a matrix. */
  static Call softmax(Operand x, Operand result) {
    int algorithm = dnnl.dnnl_softmax_accurate;
    Call.Planner planner =
        (out, in, attributes) ->
            Dnnl.softmaxForwardPrimitiveDescCreate(
                out, ENGINE, dnnl_forward_inference, algorithm, in[0], in[1], 1, attributes);
    return new Call(planner, Fused.NOTHING, "softmax").with(DNNL_ARG_SRC, x).into(result);
  }

  /** Normalises each row of a matrix, without a gain or a bias. */
  static Call norm(Operand x, float epsilon, Operand result) {
    return norm(x, epsilon, dnnl.dnnl_normalization_flags_none, result);
  }

  static Call norm(Operand x, float epsilon, Operand gain, Operand bias, Operand result) {
    return norm(x, epsilon, dnnl.dnnl_use_scale | dnnl.dnnl_use_shift, result)
        .with(DNNL_ARG_SCALE, gain)
        .with(DNNL_ARG_SHIFT, bias);
  }

  private static Call norm(Operand x, float epsilon, int flags, Operand result) {
    Call.Planner planner =
        (out, in, attributes) ->
            Dnnl.layerNormalizationForwardPrimitiveDescCreate(
                out, ENGINE, dnnl_forward_inference, in[0], in[1], 0, epsilon, flags, attributes);
    return new Call(planner, Fused.NOTHING, "norm", epsilon, flags)
        .with(DNNL_ARG_SRC, x)
        .into(result);
  }

  /** Finds the largest value along each axis that is 1 in the result. */
  static Call largest(Operand x, Operand result) {
    return reduce(dnnl.dnnl_reduction_max, x, result);
  }

  /** Finds the least value along each axis that is 1 in the result. */
  static Call least(Operand x, Operand result) {
    return reduce(dnnl.dnnl_reduction_min, x, result);
  }

  private static Call reduce(int algorithm, Operand x, Operand result) {
    Call.Planner planner =
        (out, in, attributes) ->
            Dnnl.reductionPrimitiveDescCreate(
                out, ENGINE, algorithm, in[0], in[1], 0, 0, attributes);
    return new Call(planner, Fused.NOTHING, "reduce", algorithm).with(DNNL_ARG_SRC, x).into(result);
  }

  /** Copies values into another layout or number type. */
  static Call copy(Operand x, Operand result) {
    Call.Planner planner =
        (out, in, attributes) ->
            Dnnl.reorderPrimitiveDescCreate(out, in[0], ENGINE, in[1], ENGINE, attributes);
    return new Call(planner, Fused.NOTHING, "copy").with(DNNL_ARG_SRC, x).into(result);
  }
}
