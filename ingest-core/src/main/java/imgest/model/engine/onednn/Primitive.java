package imgest.model.engine.onednn;

import com.sun.jna.Pointer;
import java.util.List;
import org.bytedeco.dnnl.global.dnnl;

/** A oneDNN kernel for one kind of {@link Call}. One thread at a time may use it. */
final class Primitive implements AutoCloseable {
  private final long handle;
  private final long scratchBytes;

  /** The role and the memory object of each operand, and last those of the scratch memory. */
  private final long[] arguments;

  private Primitive(long plan, List<Integer> roles) {
    if (roles.contains(dnnl.DNNL_ARG_WEIGHTS) && isReference(plan)) {
      throw Dnnl.failure("it has no fast matrix product for this model on this CPU");
    }
    this.handle = Dnnl.create(out -> Dnnl.primitiveCreate(out, plan));
    this.scratchBytes = Dnnl.memoryDescGetSize(descriptor(plan, dnnl.DNNL_ARG_SCRATCHPAD));
    this.arguments = new long[2 * roles.size() + 2];
    arguments[arguments.length - 2] = dnnl.DNNL_ARG_SCRATCHPAD;
    arguments[arguments.length - 1] = memory(descriptor(plan, dnnl.DNNL_ARG_SCRATCHPAD));
  }

  static Primitive of(Call call) {
    Primitive primitive = call.planned(plan -> new Primitive(plan, call.roles()));
    for (int i = 0; i < call.roles().size(); i++) {
      long descriptor = call.operands().get(i).layout().describe();
      primitive.arguments[2 * i] = call.roles().get(i);
      primitive.arguments[2 * i + 1] = memory(descriptor);
      Dnnl.memoryDescDestroy(descriptor);
    }
    return primitive;
  }

  /** Returns the descriptor that a plan has for an operand. The plan owns it. */
  static long descriptor(long plan, int role) {
    return Dnnl.primitiveDescQueryMd(plan, dnnl.dnnl_query_exec_arg_md, role);
  }

  /** Says whether a plan is for oneDNN's reference code, which is hundreds of times slower. */
  private static boolean isReference(long plan) {
    long name =
        Dnnl.create(out -> Dnnl.primitiveDescQuery(plan, dnnl.dnnl_query_impl_info_str, 0, out));
    return new Pointer(name).getString(0).startsWith("ref");
  }

  private static long memory(long descriptor) {
    return Dnnl.create(out -> Dnnl.memoryCreate(out, descriptor, OneDnn.engine(), 0));
  }

  long scratchBytes() {
    return scratchBytes;
  }

  /** Returns when the work is done: on a CPU, a stream runs it on the calling thread. */
  void run(long stream, List<Operand> operands, long scratch) {
    for (int i = 0; i <= operands.size(); i++) {
      long address = i < operands.size() ? operands.get(i).address() : scratch;
      Dnnl.check(Dnnl.memorySetDataHandle(arguments[2 * i + 1], address));
    }
    Dnnl.check(Dnnl.primitiveExecute(handle, stream, arguments.length / 2, arguments));
  }

  @Override
  public void close() {
    Dnnl.primitiveDestroy(handle);
    for (int i = 1; i < arguments.length; i += 2) {
      Dnnl.memoryDestroy(arguments[i]);
    }
  }
}
