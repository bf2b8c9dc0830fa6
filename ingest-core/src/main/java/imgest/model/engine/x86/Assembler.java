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

  /** A register that only the body of {@link #withRbx} may overwrite. */
  static final Register RBX = new Register(3);

  private static final int NO_INDEX = 4;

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

  record Memory(int number, int offset) implements Operand {
    /** Returns the rows that start here, and lie a register's value times 1, 2, 4 or 8 apart. */
    Rows every(Register stride, int times) {
      return new Rows(number, offset, stride.number(), times);
    }

    /** Returns rows that are all this one. */
    Rows repeated() {
      return new Rows(number, offset, NO_INDEX, 1);
    }
  }

  /** The memory of one of AMX's registers, which hold up to 16 rows of 64 bytes. */
  record Rows(int number, int offset, int index, int times) implements Operand {}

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

  /** Emits an instruction that ends in a constant byte. */
  void emit(Op instruction, Register to, Register first, Operand second, int constant) {
    emit(instruction, to, first, second);
    code.write(constant);
  }

  /** Fills one of AVX-512's registers with these 32 bits, by way of a spare one of 64. */
  void broadcast(Register to, int bits, Register spare) {
    mov(spare, bits);
    emit(Op.VPBROADCASTD, to, spare);
  }

  /** Loads sixteen bf16 values as floats. */
  void loadBfloats(Register to, Memory from) {
    emit(Op.VPMOVZXWD, to, from);
    // This shift has a 6 where others have their destination.
    emit(Op.VPSLLD, zmm(6), to, to, Short.SIZE);
  }

  void store(Memory to, Register from) {
    emit(Op.VMOVUPS_TO_MEMORY, from, to);
  }

  void storeFirstFloat(Memory to, Register from) {
    vex(Op.VEXTRACTPS, false, from, ymm(0), to);
    code.write(0);
  }

  /** Combines each float of a vector with those that lie at these distances: 1, 2, 4 or 8. */
  void across(Op instruction, Register vector, Register spare, int... distances) {
    for (int distance : distances) {
      int order = distance == 1 || distance == 4 ? 0b10_11_00_01 : 0b01_00_11_10;
      if (distance < 4) {
        emit(Op.VPERMILPS, spare, ymm(0), vector, order);
      } else if (vector.is512()) {
        emit(Op.VSHUFF32X4, spare, vector, vector, order);
      } else {
        emit(Op.VPERM2F128, spare, vector, vector, 1);
      }
      emit(instruction, vector, vector, spare);
    }
  }

  /** Emits code that may overwrite RBX. */
  void withRbx(Runnable body) {
    // PUSH and POP, which have the register in their opcode.
    code.write(0x50 | RBX.number());
    body.run();
    code.write(0x58 | RBX.number());
  }

  /** The same, and it may use AMX, given an argument from {@link AmxConfig}. It overwrites RAX. */
  void withAmx(Memory config, Runnable body) {
    withRbx(
        () -> {
          mov(RAX, config);
          vex(Op.LDTILECFG, false, ymm(0), ymm(0), RAX.at(0));
          body.run();
          vex(Op.TILERELEASE, false, ymm(0), ymm(0), ymm(0));
        });
  }

  /** Loads or stores the AMX register with this number. */
  void move(Op instruction, int tmm, Rows rows) {
    vex(instruction, false, new Register(tmm), ymm(0), rows);
  }

  void zero(int tmm) {
    vex(Op.TILEZERO, false, new Register(tmm), ymm(0), ymm(0));
  }

  /** Adds the product of two AMX registers to a third. */
  void multiply(Op instruction, int sums, int left, int right) {
    vex(instruction, false, new Register(sums), new Register(right), new Register(left));
  }

  void mov(Register to, Operand from) {
    wide(0x8B, to.number(), from);
  }

  void mov(Memory to, Register from) {
    wide(0x89, from.number(), to);
  }

  void mov(Operand to, int value) {
    wide(0xC7, 0, to);
    int32(value);
  }

  void movabs(Register to, long value) {
    code.write(0x48 | (to.number() >> 3));
    code.write(0xB8 | (to.number() & 7));
    int32((int) value);
    int32((int) (value >> Integer.SIZE));
  }

  void add(Register to, Operand from) {
    wide(0x03, to.number(), from);
  }

  void add(Operand to, int value) {
    wide(0x81, 0, to);
    int32(value);
  }

  void imul(Register to, Operand from, int factor) {
    wide(0x69, to.number(), from);
    int32(factor);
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

  /** Returns the code so far, for another assembler to {@link #append}. */
  byte[] bytes() {
    return code.toByteArray();
  }

  void append(byte[] other) {
    code.writeBytes(other);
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
    int index = second instanceof Rows rows && rows.index() >= 8 ? 0 : 0x40;
    code.write(0xC4);
    code.write(high | index | (second.number() < 8 ? 0x20 : 0) | instruction.map);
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

  /** Writes the ModRM byte, and for rows the SIB byte. RSP and R12 are never addresses. */
  private void operands(int register, Operand other, boolean shortOffset) {
    int numbers = ((register & 7) << 3) | (other.number() & 7);
    if (other instanceof Rows rows) {
      int scale = Integer.numberOfTrailingZeros(rows.times());
      code.write(0x84 | ((register & 7) << 3));
      code.write((scale << 6) | ((rows.index() & 7) << 3) | (rows.number() & 7));
      int32(rows.offset());
    } else if (!(other instanceof Memory memory)) {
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
