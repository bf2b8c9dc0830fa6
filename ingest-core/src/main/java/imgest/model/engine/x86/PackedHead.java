package imgest.model.engine.x86;

import static imgest.model.engine.x86.AmxConfig.ROWS;
import static imgest.model.engine.x86.AmxConfig.ROW_BYTES;
import static imgest.model.engine.x86.Assembler.R8;
import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.Assembler.RDX;
import static imgest.model.engine.x86.Assembler.RSI;
import static imgest.model.engine.x86.Assembler.zmm;
import static imgest.model.engine.x86.Tiling.covering;

import imgest.model.engine.x86.Assembler.Memory;
import imgest.model.engine.x86.Assembler.Register;
import java.util.function.IntConsumer;

/**
 * One head's keys and values as the matrices that attention multiplies by, followed by room for
 * sixteen queries' scores. Each row of a matrix has two neighbouring bf16 terms for each of sixteen
 * sums.
 *
 * <p>The padding needs no mask. The last key is repeated, so the largest score stays the same, and
 * its repeats have values of zero. Beside the values stands a matrix of ones, which adds up the
 * shares.
 *
 * @param tokenBytes how far apart the tokens are before they are packed
 */
record PackedHead(int tokens, int tokenBytes) {
  static final int WIDTH = 64;
  static final int HEAD_BYTES = WIDTH * Short.BYTES;
  static final int MATRIX_BYTES = ROWS * ROW_BYTES;
  static final int VALUE_BLOCK = 2 * ROWS;

  /** The place of the matrix of ones, which is the last in a block of values. */
  static final int ONES = WIDTH / ROWS;

  static final int VALUE_MATRICES = ONES + 1;

  private static final int BFLOAT_ONE = 0x3F80;

  private static final Register READING = RSI;
  private static final Register WRITING = RDX;

  /** Returns how many blocks of sixteen keys there are. */
  int keyBlocks() {
    return covering(tokens, ROWS);
  }

  /** Returns how many blocks of thirty-two values there are. */
  int valueBlocks() {
    return covering(tokens, VALUE_BLOCK);
  }

  /** Returns the offset of the matrix with one half of a block's channels. */
  int keys(int block, int half) {
    return (2 * block + half) * MATRIX_BYTES;
  }

  /** Returns the offset of the matrix with sixteen of a block's channels, or at last its ones. */
  int values(int block, int matrix) {
    return keys(keyBlocks(), 0) + (block * VALUE_MATRICES + matrix) * MATRIX_BYTES;
  }

  /** Returns the offset of the scores for a block of keys. A gap spreads them over the cache. */
  int scores(int block) {
    return values(valueBlocks(), 0) + block * (MATRIX_BYTES + ROW_BYTES);
  }

  /** Returns the offset of a matrix for each query's sum of shares. */
  int sums() {
    return scores(keyBlocks());
  }

  int bytes() {
    return sums() + MATRIX_BYTES;
  }

  /**
   * Emits code that packs a head at an address. It overwrites RCX, RDX, RSI, R8 and every vector.
   */
  void emit(Assembler code, Memory keys, Memory values, Register to) {
    code.mov(WRITING, to);
    code.mov(READING, keys);
    inBlocks(code, ROWS, 2, count -> packKeys(code, count));
    code.mov(READING, values);
    inBlocks(code, VALUE_BLOCK, VALUE_MATRICES, count -> packValues(code, count));
  }

  private void inBlocks(Assembler code, int size, int matrices, IntConsumer pack) {
    if (tokens >= size) {
      code.mov(RCX, tokens / size);
      code.repeat(
          RCX,
          () -> {
            pack.accept(size);
            code.add(READING, size * tokenBytes);
            code.add(WRITING, matrices * MATRIX_BYTES);
          });
    }
    if (tokens % size != 0) {
      pack.accept(tokens % size);
      code.add(WRITING, matrices * MATRIX_BYTES);
    }
  }

  private void packKeys(Assembler code, int count) {
    for (int half = 0; half < 2; half++) {
      for (int key = 0; key < ROWS; key++) {
        int offset = Math.min(key, count - 1) * tokenBytes + half * ROW_BYTES;
        code.emit(Op.VMOVUPS, zmm(key), READING.at(offset));
      }
      transpose(code);
      for (int row = 0; row < ROWS; row++) {
        code.store(WRITING.at(half * MATRIX_BYTES + row * ROW_BYTES), zmm(row));
      }
    }
  }

  /** Transposes the first sixteen vectors: twice within their four lanes, and twice across them. */
  private static void transpose(Assembler code) {
    for (int from : new int[] {0, ROWS}) {
      for (int i = 0; i < ROWS; i++) {
        int first = from + i / 4 * 4 + i % 4 / 2;
        Op unpack = i % 2 == 0 ? Op.VUNPCKLPS : Op.VUNPCKHPS;
        code.emit(unpack, zmm(ROWS - from + i), zmm(first), zmm(first + 2));
      }
    }
    for (int from : new int[] {0, ROWS}) {
      for (int i = 0; i < ROWS; i++) {
        int first = from + i / 4 % 2 * 8 + i % 4;
        int lanes = i < 8 ? 0b10_00_10_00 : 0b11_01_11_01;
        code.emit(Op.VSHUFF32X4, zmm(ROWS - from + i), zmm(first), zmm(first + 4), lanes);
      }
    }
  }

  private void packValues(Assembler code, int count) {
    Register pairs = zmm(0);
    Register second = zmm(1);
    for (int row = 0; row < ROWS; row++) {
      int present = Math.max(0, Math.min(2, count - 2 * row));
      for (int matrix = 0; matrix < VALUE_MATRICES; matrix++) {
        int offset = 2 * row * tokenBytes + matrix * ROWS * Short.BYTES;
        Memory target = WRITING.at(matrix * MATRIX_BYTES + row * ROW_BYTES);
        if (present == 0) {
          code.emit(Op.VPXOR, pairs, pairs, pairs);
        } else if (matrix == ONES) {
          code.broadcast(
              pairs, present == 1 ? BFLOAT_ONE : BFLOAT_ONE << Short.SIZE | BFLOAT_ONE, R8);
        } else {
          code.emit(Op.VPMOVZXWD, pairs, READING.at(offset));
          if (present == 2) {
            code.loadBfloats(second, READING.at(offset + tokenBytes));
            code.emit(Op.VPXOR, pairs, pairs, second);
          }
        }
        code.store(target, pairs);
      }
    }
  }
}
