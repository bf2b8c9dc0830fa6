package imgest.model.arch;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A constant tensor: a view of a mapped file, or values that are derived from one each time they
 * are asked for. Engines cache by its identity.
 */
public final class Weight {
  private final Supplier<ByteBuffer> bytes;
  private final Supplier<float[]> floats;
  private final Type type;
  private final long[] shape;

  public Weight(ByteBuffer bytes, Type type, long... shape) {
    this(bytes::duplicate, () -> decode(bytes.duplicate(), type), type, shape);
    if (Arrays.stream(shape).reduce(type.bytes, Math::multiplyExact) != bytes.remaining()) {
      throw new CheckpointException("a tensor's size does not fit " + Arrays.toString(shape));
    }
  }

  private Weight(Supplier<ByteBuffer> bytes, Supplier<float[]> floats, Type type, long[] shape) {
    this.bytes = bytes;
    this.floats = floats;
    this.type = type;
    this.shape = shape.clone();
  }

  static Weight of(float[] values, long... shape) {
    return new Weight(encode(values), Type.F32, shape);
  }

  /** Returns a weight that holds no memory. The function must give a new array each time. */
  static Weight derived(Supplier<float[]> values, long... shape) {
    return new Weight(() -> encode(values.get()), values, Type.F32, shape);
  }

  /** Returns a weight that is derived from this one by a function, which may work in place. */
  Weight changed(UnaryOperator<float[]> change) {
    return derived(() -> change.apply(toFloats()), shape);
  }

  /** Returns the values, row-major and little-endian. */
  public ByteBuffer bytes() {
    return bytes.get().order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Returns the values as {@link #bytes} does, but always in fp32. */
  public ByteBuffer fp32Bytes() {
    return type == Type.F32 ? bytes() : encode(toFloats());
  }

  /** Returns how many values it has. */
  public int count() {
    long count = 1;
    for (long size : shape) {
      count *= size;
    }
    return (int) count;
  }

  public Type type() {
    return type;
  }

  public long[] shape() {
    return shape.clone();
  }

  Weight reshaped(long... newShape) {
    return new Weight(bytes(), type, newShape);
  }

  /** Returns a view of some entries along the first axis. */
  public Weight rows(int from, int count) {
    int rowBytes = (int) (count() / shape[0]) * type.bytes;
    long[] part = shape();
    part[0] = count;
    return new Weight(bytes().slice(from * rowBytes, count * rowBytes), type, part);
  }

  /** Returns the values in a new array. */
  public float[] toFloats() {
    return floats.get();
  }

  private static ByteBuffer encode(float[] values) {
    ByteBuffer bytes = ByteBuffer.allocateDirect(values.length * Float.BYTES);
    bytes.order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().put(values);
    return bytes;
  }

  private static float[] decode(ByteBuffer source, Type type) {
    source.order(ByteOrder.LITTLE_ENDIAN);
    float[] values = new float[source.remaining() / type.bytes];
    if (type == Type.F32) {
      source.asFloatBuffer().get(values);
      return values;
    }
    for (int i = 0; i < values.length; i++) {
      short half = source.getShort();
      values[i] = type == Type.BF16 ? Float.intBitsToFloat(half << 16) : fromHalf(half);
    }
    return values;
  }

  private static float fromHalf(short half) {
    // Moved into place, the bits are the value times 2^-112, for subnormal halves too.
    float magnitude = Float.intBitsToFloat((half & 0x7fff) << 13) * 0x1p112f;
    return half < 0 ? -magnitude : magnitude;
  }

  /** Named as safetensors names them. */
  public enum Type {
    F32(4),
    F16(2),
    BF16(2);

    private final int bytes;

    Type(int bytes) {
      this.bytes = bytes;
    }
  }
}
