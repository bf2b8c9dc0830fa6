package imgest.model.engine.onednn;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.bytedeco.dnnl.global.dnnl;

/** One operation with its operands. Calls with equal keys can use one {@link Primitive}. */
final class Call {
  private final List<Object> key = new ArrayList<>();
  private final List<Integer> roles = new ArrayList<>();
  private final List<Operand> operands = new ArrayList<>();
  private final Planner planner;
  private final Fused fused;

  /** Has oneDNN describe the primitive, given the operands' descriptors in their order. */
  interface Planner {
    int plan(long[] out, long[] descriptors, long attributes);
  }

  /** The name and the settings must cover all that the planner uses besides the descriptors. */
  Call(Planner planner, Fused fused, String name, Number... settings) {
    this.planner = planner;
    this.fused = fused;
    key.add(name);
    key.addAll(List.of(settings));
    Fused.Function function = fused.function();
    if (function != null) {
      key.addAll(List.of(function.algorithm(), function.alpha()));
    }
  }

  Call with(int role, Operand operand) {
    roles.add(role);
    operands.add(operand);
    key.add(role);
    key.add(operand.layout());
    return this;
  }

  /** Adds the result, and after it the operands of the fused steps. */
  Call into(Operand result) {
    with(dnnl.DNNL_ARG_DST, result);
    if (fused.scales() != null) {
      with(dnnl.DNNL_ARG_ATTR_SCALES | dnnl.DNNL_ARG_WEIGHTS, fused.scales());
    }
    int step = fused.function() == null ? 0 : 1;
    for (Operand addend : fused.addends()) {
      step++;
      with((dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE * step) | dnnl.DNNL_ARG_SRC_1, addend);
    }
    return this;
  }

  Object key() {
    return key;
  }

  List<Integer> roles() {
    return roles;
  }

  List<Operand> operands() {
    return operands;
  }

  /** Passes the function oneDNN's description of the primitive, which is destroyed afterwards. */
  <T> T planned(LongFunction<T> use) {
    long[] descriptors = new long[operands.size()];
    long attributes = Dnnl.create(Dnnl::primitiveAttrCreate);
    long steps = Dnnl.create(Dnnl::postOpsCreate);
    long[] plan = new long[1];
    try {
      for (int i = 0; i < descriptors.length; i++) {
        descriptors[i] = operands.get(i).layout().describe();
      }
      describeFusedSteps(attributes, steps, descriptors);
      Dnnl.check(planner.plan(plan, descriptors, attributes));
      return use.apply(plan[0]);
    } finally {
      // Destroying a null handle does nothing.
      Dnnl.primitiveDescDestroy(plan[0]);
      Dnnl.postOpsDestroy(steps);
      Dnnl.primitiveAttrDestroy(attributes);
      for (long descriptor : descriptors) {
        Dnnl.memoryDescDestroy(descriptor);
      }
    }
  }

  private void describeFusedSteps(long attributes, long steps, long[] descriptors) {
    // With the library's own scratch memory, a primitive would be tied to the thread that made it.
    Dnnl.check(Dnnl.primitiveAttrSetScratchpadMode(attributes, dnnl.dnnl_scratchpad_mode_user));
    if (fused.scales() != null) {
      int alongOutputs = 1 << 1;
      Dnnl.check(Dnnl.primitiveAttrSetScalesMask(attributes, dnnl.DNNL_ARG_WEIGHTS, alongOutputs));
    }
    Fused.Function function = fused.function();
    if (function != null) {
      Dnnl.check(Dnnl.postOpsAppendEltwise(steps, function.algorithm(), function.alpha(), 0));
    }
    for (int i = descriptors.length - fused.addends().size(); i < descriptors.length; i++) {
      Dnnl.check(Dnnl.postOpsAppendBinary(steps, dnnl.dnnl_binary_add, descriptors[i]));
    }
    Dnnl.check(Dnnl.primitiveAttrSetPostOps(attributes, steps));
  }
}
