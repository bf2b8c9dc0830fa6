package imgest.model.engine.onednn;

import imgest.model.engine.x86.RoundedTokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.dnnl.global.dnnl;

/** The memory and the primitives of one forward pass at a time, kept for the next. */
final class Workspace implements AutoCloseable {
  /** Each length of text and size of batch has its own primitives, so their number is capped. */
  private static final int MOST_PRIMITIVES = 2000;

  private final long stream =
      Dnnl.create(out -> Dnnl.streamCreate(out, OneDnn.engine(), dnnl.dnnl_stream_default_flags));
  private final Map<Object, Primitive> primitives = new HashMap<>();
  private final List<NativeBuffer> idle = new ArrayList<>();
  private final List<NativeBuffer> taken = new ArrayList<>();

  void run(Call call) {
    Primitive primitive = primitives.get(call.key());
    if (primitive == null) {
      if (primitives.size() == MOST_PRIMITIVES) {
        forgetPrimitives();
      }
      primitive = Primitive.of(call);
      primitives.put(call.key(), primitive);
    }
    NativeBuffer scratch = take(primitive.scratchBytes());
    primitive.run(stream, call.operands(), scratch.address());
    release(scratch);
  }

  /** Returns a tensor of leftover values, with room for the rows that fill a kernel's last tile. */
  Tensor tensor(NumberType type, int rows, int width) {
    long size = (long) RoundedTokens.paddedCount(rows) * width * type.bytes;
    return new Tensor(take(size), type, rows, width);
  }

  /** Returns the smallest idle buffer that is large enough, and of those the last that was used. */
  NativeBuffer take(long size) {
    NativeBuffer best = null;
    for (NativeBuffer buffer : idle) {
      int capacity = buffer.bytes().capacity();
      if (capacity >= size && (best == null || capacity <= best.bytes().capacity())) {
        best = buffer;
      }
    }
    if (best == null) {
      // A smaller one is dropped, so that batches which grow do not leave a set of each size.
      if (!idle.isEmpty()) {
        idle.remove(0);
      }
      best = NativeBuffer.allocate(size);
    }
    idle.remove(best);
    taken.add(best);
    return best;
  }

  void release(NativeBuffer buffer) {
    if (taken.remove(buffer)) {
      idle.add(buffer);
    }
  }

  /** Returns the buffers that are in use now. */
  List<NativeBuffer> inUse() {
    return new ArrayList<>(taken);
  }

  void releaseAllBut(List<NativeBuffer> kept) {
    for (NativeBuffer buffer : inUse()) {
      if (!kept.contains(buffer)) {
        release(buffer);
      }
    }
  }

  private void forgetPrimitives() {
    primitives.values().forEach(Primitive::close);
    primitives.clear();
  }

  @Override
  public void close() {
    forgetPrimitives();
    Dnnl.streamDestroy(stream);
  }
}
