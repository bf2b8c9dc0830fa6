package imgest.model.engine.x86;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;

/** Machine code that takes a pointer to an array of 64-bit arguments. It is never unloaded. */
final class NativeFunction {
  private static final int READ_AND_WRITE = 3;
  private static final int READ_AND_EXECUTE = 5;
  private static final int PRIVATE_AND_ANONYMOUS = 0x22;
  private static final int ENTRY_BYTES = 64;

  private final Function function;

  NativeFunction(byte[] code) {
    NativeLibrary system = NativeLibrary.getProcess();
    long size = code.length;
    Pointer memory =
        system
            .getFunction("mmap")
            .invokePointer(new Object[] {0L, size, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1, 0L});
    if (Pointer.nativeValue(memory) == -1) {
      throw new UnsatisfiedLinkError("the system gives no memory for machine code");
    }
    memory.write(0, code, 0, code.length);
    if (system.getFunction("mprotect").invokeInt(new Object[] {memory, size, READ_AND_EXECUTE})
        != 0) {
      throw new UnsatisfiedLinkError("the system forbids machine code that is made at run time");
    }
    this.function = Function.getFunction(memory);
  }

  /** Returns where a kernel finds the argument with this index. It may overwrite it. */
  static Assembler.Memory argument(int index) {
    return Assembler.RDI.at(index * Long.BYTES);
  }

  /** Returns the address of a lasting table in which each of these constants fills a vector. */
  static long table(float[] constants) {
    long memory = Native.malloc((constants.length + 1L) * ENTRY_BYTES);
    long table = (memory + ENTRY_BYTES - 1) & -ENTRY_BYTES;
    Pointer pointer = new Pointer(table);
    for (int at = 0; at < constants.length * ENTRY_BYTES; at += Float.BYTES) {
      pointer.setFloat(at, constants[at / ENTRY_BYTES]);
    }
    return table;
  }

  /** Returns where a kernel finds a constant of the table whose address is in the register. */
  static Assembler.Memory entry(Assembler.Register table, int index) {
    return table.at(index * ENTRY_BYTES);
  }

  void call(long[] arguments) {
    function.invokeVoid(new Object[] {arguments});
  }
}
