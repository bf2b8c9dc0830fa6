package imgest.model.engine.onednn;

import imgest.model.arch.Linear;
import imgest.model.arch.Linear.Feed;
import imgest.model.engine.x86.Tiling;
import java.util.Locale;
import org.bytedeco.dnnl.global.dnnl;
import org.jspecify.annotations.Nullable;

/** The number types in which a kind of CPU runs a folded tower fastest. */
public enum Arithmetic {
  /** int8 layers, and attention in bf16, both on the matrix unit. */
  AMX(dnnl.dnnl_cpu_isa_avx512_core_amx, Tiling.AMX),
  /** The same on the vector unit. */
  AVX512_BF16(dnnl.dnnl_cpu_isa_avx512_core_bf16, Tiling.AVX512_BF16),
  /** int8 layers, and attention in fp32. */
  AVX512_VNNI(dnnl.dnnl_cpu_isa_avx512_core_vnni, Tiling.AVX512_VNNI),
  /** The same with shorter vectors. */
  AVX_VNNI(dnnl.dnnl_cpu_isa_avx2_vnni, Tiling.AVX_VNNI),
  /** The same without a dot-product instruction. */
  AVX2(dnnl.dnnl_cpu_isa_avx2, Tiling.AVX2),
  /** int8 layers with 7-bit weights, since without VNNI oneDNN's sums would saturate on 8. */
  SSE(0, null);

  private final int instructions;
  private final @Nullable Tiling tiling;

  Arithmetic(int instructions, @Nullable Tiling tiling) {
    this.tiling = tiling;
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

  /** Returns the type of attention, and of the layers that int8 is too coarse for. */
  NumberType fineType() {
    return tiling != null && tiling.hasBfloats() ? NumberType.BF16 : NumberType.FP32;
  }

  NumberType of(Linear layer) {
    if (layer.feed().isRounded()) {
      return tiling == null || tiling.fits(layer) ? NumberType.INT8 : NumberType.FP32;
    }
    return layer.feed() == Feed.FINE ? fineType() : NumberType.FP32;
  }

  /** Returns how imgest's own kernel runs int8 layers, or null if oneDNN's kernels run them. */
  @Nullable Tiling tiling() {
    return tiling;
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
