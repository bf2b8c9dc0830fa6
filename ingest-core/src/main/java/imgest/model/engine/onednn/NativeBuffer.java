package imgest.model.engine.onednn;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Memory outside the heap, and its address, which is valid while this object is reachable. */
final class NativeBuffer {
  /** A cache line. */
  static final int ALIGNMENT = 64;

  private final ByteBuffer bytes;
  private final long address;

  /** Takes a direct buffer, from its position 0. */
  NativeBuffer(ByteBuffer bytes) {
    this.bytes = bytes.order(ByteOrder.LITTLE_ENDIAN);
    this.address = Pointer.nativeValue(Native.getDirectBufferPointer(bytes));
  }

  static NativeBuffer allocate(long size) {
    return new NativeBuffer(
        ByteBuffer.allocateDirect(Math.toIntExact(size + 2 * ALIGNMENT)).alignedSlice(ALIGNMENT));
  }

  static NativeBuffer of(float[] values) {
    NativeBuffer buffer = allocate((long) values.length * Float.BYTES);
    buffer.bytes.asFloatBuffer().put(values);
    return buffer;
  }

  /** Returns the memory, for reading and writing at absolute positions. */
  ByteBuffer bytes() {
    return bytes;
  }

  long address() {
    return address;
  }

  Operand as(Layout layout) {
    return new Operand(layout, address);
  }
}
