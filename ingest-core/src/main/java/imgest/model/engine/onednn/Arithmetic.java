package imgest.model.engine.onednn;

import imgest.model.arch.Linear;
import imgest.model.arch.Linear.Feed;
import imgest.model.engine.avx2.Panels;
import java.util.Locale;
import org.bytedeco.dnnl.global.dnnl;

/** The number types in which a kind of CPU runs a folded tower fastest. */
public enum Arithmetic {
  /** int8 after norms, and bf16 elsewhere, which here costs less than rounding each token. */
  AMX(dnnl.dnnl_cpu_isa_avx512_core_amx),
  /** int8 layers, and attention in bf16. */
  AVX512_BF16(dnnl.dnnl_cpu_isa_avx512_core_bf16),
  /** int8 layers, and attention in fp32. */
  AVX512_VNNI(dnnl.dnnl_cpu_isa_avx512_core_vnni),
  /** The same with shorter vectors. */
  AVX_VNNI(dnnl.dnnl_cpu_isa_avx2_vnni),
  /** int8 layers on imgest's own kernel. */
  AVX2(dnnl.dnnl_cpu_isa_avx2),
  /** int8 layers with 7-bit weights, since without VNNI oneDNN's sums would saturate on 8. */
  SSE(0);

  private final int instructions;

  Arithmetic(int instructions) {
    this.instructions = instructions;
  }

  /** Returns the best that oneDNN may use, which {@code ONEDNN_MAX_CPU_ISA} can lower. */
  public static Arithmetic ofThisCpu() {
    for (Arithmetic arithmetic : values()) {
      if (arithmetic.runsHere()) {
        return arithmetic;
      }
    }
    throw new AssertionError("SSE runs everywhere");
  }

  boolean runsHere() {
    return (Dnnl.getEffectiveCpuIsa() & instructions) == instructions;
  }

  NumberType attention() {
    return this == AMX || this == AVX512_BF16 ? NumberType.BF16 : NumberType.FP32;
  }

  NumberType of(Linear layer) {
    if (layer.feed() == Feed.EXACT || (this == AVX2 && !Panels.fit(layer))) {
      return NumberType.FP32;
    }
    return this == AMX && layer.feed() != Feed.STANDARD ? NumberType.BF16 : NumberType.INT8;
  }

  boolean hasOwnKernel(Linear layer) {
    return this == AVX2 && of(layer) == NumberType.INT8;
  }

  int weightBits() {
    return this == SSE ? 7 : 8;
  }

  /** Returns the name that files in the cache have it by. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
