package imgest.model.engine.onednn;

import java.util.Arrays;
import org.bytedeco.dnnl.global.dnnl;

/** How values lie in memory. Equal layouts can share a primitive. */
interface Layout {
  /** Returns a new memory descriptor of oneDNN's, for the caller to destroy. */
  long describe();

  /** Returns a row-major layout without gaps. */
  static Layout dense(NumberType type, long... sizes) {
    long[] strides = new long[sizes.length];
    long stride = 1;
    for (int axis = sizes.length - 1; axis >= 0; axis--) {
      strides[axis] = stride;
      stride *= sizes[axis];
    }
    return new Strided(type, sizes, strides);
  }

  /** Returns a matrix whose order oneDNN is to choose. */
  static Layout any(NumberType type, long... sizes) {
    return () ->
        Dnnl.create(
            out ->
                Dnnl.memoryDescCreateWithTag(
                    out, sizes.length, sizes, type.code, dnnl.dnnl_format_tag_any));
  }

  /** Returns the layout of a descriptor, which must outlive it. */
  static Layout describedBy(long descriptor) {
    return () -> Dnnl.create(out -> Dnnl.memoryDescClone(out, descriptor));
  }

  /** Values that lie a fixed number of places apart along each axis. */
  final class Strided implements Layout {
    private final NumberType type;
    private final long[] sizes;
    private final long[] strides;

    Strided(NumberType type, long[] sizes, long... strides) {
      this.type = type;
      this.sizes = sizes;
      this.strides = strides;
    }

    @Override
    public long describe() {
      return Dnnl.create(
          out -> Dnnl.memoryDescCreateWithStrides(out, sizes.length, sizes, type.code, strides));
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Strided that
          && type == that.type
          && Arrays.equals(sizes, that.sizes)
          && Arrays.equals(strides, that.strides);
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(sizes) + Arrays.hashCode(strides) + type.code;
    }
  }
}
