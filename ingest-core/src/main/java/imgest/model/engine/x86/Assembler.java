package imgest.model.engine.x86;

import java.io.ByteArrayOutputStream;

/**
 * Encodes the few x86-64 instructions that the kernels use. Names and operand order are those of
 * Intel's manual: the destination comes first.
 */
final class Assembler {
  /** The registers that a function may overwrite. Its one argument arrives in RDI. */
  static final Register RAX = new Register(0);

  static final Register RCX = new Register(1);
  static final Register RDX = new Register(2);
  static final Register RSI = new Register(6);
  static final Register RDI = new Register(7);
  static final Register R8 = new Register(8);
  static final Register R9 = new Register(9);
  static final Register R10 = new Register(10);
  static final Register R11 = new Register(11);

  private final ByteArrayOutputStream code = new ByteArrayOutputStream();

  /** A register, or a place in memory. */
  sealed interface Operand {
    int number();
  }

  /** One of AVX-512's registers, or else one of 64 or 256 bits, as the instruction implies. */
  record Register(int number, boolean is512) implements Operand {
    Register(int number) {
      this(number, false);
    }

    /** Returns the memory at this offset from the address in the register. */
    Memory at(int offset) {
      return new Memory(number, offset);
    }
  }

  record Memory(int number, int offset) implements Operand {}

  /** A vector instruction, by three fields that its VEX and EVEX encodings share. */
  enum Op {
    VADDPS(0, 1, 0x58),
    VBROADCASTSS(1, 2, 0x18),
    VCVTDQ2PS(0, 1, 0x5B),
    VCVTPS2DQ(1, 1, 0x5B),
    VDIVPS(0, 1, 0x5E),
    VFMADD132PS(1, 2, 0x98),
    VFMADD213PS(1, 2, 0xA8),
    VMAXPS(0, 1, 0x5F),
    VMINPS(0, 1, 0x5D),
    VMOVUPS(0, 1, 0x10),
    VMOVUPS_TO_MEMORY(0, 1, 0x11),
    VMULPS(0, 1, 0x59),
    VPACKSSDW(1, 1, 0x6B),
    VPACKSSWB(1, 1, 0x63),
    VPADDD(1, 1, 0xFE),
    VPADDW(1, 1, 0xFD),
    VPDPBUSD(1, 2, 0x50),
    VPERM2F128(1, 3, 0x06),
    VPERMILPS(1, 3, 0x04),
    VPMADDUBSW(1, 2, 0x04),
    VPMADDWD(1, 1, 0xF5),
    VPXOR(1, 1, 0xEF),
    VSQRTPS(0, 1, 0x51),
    VEXTRACTPS(1, 3, 0x17);

    private final int prefix;
    private final int map;
    private final int opcode;

    Op(int prefix, int map, int opcode) {
      this.prefix = prefix;
      this.map = map;
      this.opcode = opcode;
    }
  }

  static Register ymm(int number) {
    return new Register(number);
  }

  static Register zmm(int number) {
    return new Register(number, true);
  }

  void emit(Op instruction, Register to, Register first, Operand second) {
    if (to.is512()) {
      evex(instruction, to, first, second);
    } else {
      vex(instruction, true, to, first, second);
    }
  }

  void emit(Op instruction, Register to, Operand from) {
    // Register 0 is how the encoding says that there is no further operand.
    emit(instruction, to, ymm(0), from);
  }

  void store(Memory to, Register from) {
    emit(Op.VMOVUPS_TO_MEMORY, from, to);
  }

  void storeFirstFloat(Memory to, Register from) {
    vex(Op.VEXTRACTPS, false, from, ymm(0), to);
    code.write(0);
  }

  /** Copies eight floats so that each trades places with the one that is 1, 2 or 4 away. */
  void swap(Register to, Register from, int distance) {
    if (distance == 4) {
      emit(Op.VPERM2F128, to, from, from);
      code.write(1);
    } else {
      emit(Op.VPERMILPS, to, from);
      code.write(distance == 1 ? 0b10_11_00_01 : 0b01_00_11_10);
    }
  }

  void mov(Register to, Operand from) {
    wide(0x8B, to.number(), from);
  }

  void mov(Memory to, Register from) {
    wide(0x89, from.number(), to);
  }

  void mov(Register to, int value) {
    wide(0xC7, 0, to);
    int32(value);
  }

  void add(Register to, Operand from) {
    wide(0x03, to.number(), from);
  }

  void add(Operand to, int value) {
    wide(0x81, 0, to);
    int32(value);
  }

  /** Asks for the memory to be brought into the second-level cache. */
  void prefetch(Memory memory) {
    code.write(0x40 | (memory.number() >> 3));
    code.write(0x0F);
    code.write(0x18);
    operands(2, memory, true);
  }

  /** Emits a loop that counts the counter down. It must start at 1 or more. */
  void repeat(Operand counter, Runnable body) {
    int start = code.size();
    body.run();
    add(counter, -1);
    // JNZ, by a distance from the end of the instruction.
    code.write(0x0F);
    code.write(0x85);
    int32(start - code.size() - Integer.BYTES);
  }

  /** Ends the function with VZEROUPPER and RET, and returns its code. */
  byte[] finish() {
    code.writeBytes(new byte[] {(byte) 0xC5, (byte) 0xF8, 0x77, (byte) 0xC3});
    return code.toByteArray();
  }

  private void vex(Op instruction, boolean is256, Register to, Register first, Operand second) {
    // The high bits of the registers' numbers are stored inverted.
    int high = to.number() < 8 ? 0x80 : 0;
    int last = ((~first.number() & 15) << 3) | (is256 ? 4 : 0) | instruction.prefix;
    code.write(0xC4);
    code.write(high | 0x40 | (second.number() < 8 ? 0x20 : 0) | instruction.map);
    code.write(last);
    code.write(instruction.opcode);
    operands(to.number(), second, true);
  }

  private void evex(Op instruction, Register to, Register first, Operand second) {
    int high = ((to.number() & 8) << 4) | ((second.number() & 24) << 2);
    code.write(0x62);
    code.write((~(high | (to.number() & 16)) & 0xF0) | instruction.map);
    code.write(((~first.number() & 15) << 3) | 4 | instruction.prefix);
    code.write(0x40 | ((~first.number() & 16) >> 1));
    code.write(instruction.opcode);
    // Here an offset of one byte would be multiplied by the operand's size.
    operands(to.number(), second, false);
  }

  private void wide(int opcode, int register, Operand other) {
    code.write(0x48 | ((register >> 3) << 2) | (other.number() >> 3));
    code.write(opcode);
    operands(register, other, true);
  }

  /** Writes the ModRM byte. RSP and R12, which would need a further one, are never addresses. */
  private void operands(int register, Operand other, boolean shortOffset) {
    int numbers = ((register & 7) << 3) | (other.number() & 7);
    if (!(other instanceof Memory memory)) {
      code.write(0xC0 | numbers);
    } else if (shortOffset && memory.offset() == (byte) memory.offset()) {
      code.write(0x40 | numbers);
      code.write(memory.offset());
    } else {
      code.write(0x80 | numbers);
      int32(memory.offset());
    }
  }

  private void int32(int value) {
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      code.write(value >> shift);
    }
  }
}
