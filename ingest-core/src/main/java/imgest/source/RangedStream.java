package imgest.source;

import imgest.api.Location;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * Reads a large file in pieces, each by a call of its own. So a bucket's connection never idles
 * while the model is busy, each piece is retried alone, and what is skipped is not fetched.
 */
final class RangedStream extends InputStream {
  /** Pieces grow from this size, since a reader may want only the first members. */
  private static final int FIRST_PIECE = 256 << 10;

  private static final int LARGEST_PIECE = 4 << 20;

  private final Storage storage;
  private final Location file;
  private final long end;
  private long next;
  private ByteBuffer piece = ByteBuffer.allocate(0);

  RangedStream(Storage storage, Location file, long start, long end) {
    this.storage = storage;
    this.file = file;
    this.next = start;
    this.end = end;
  }

  private boolean fill() {
    if (!piece.hasRemaining() && next < end) {
      long size = Math.min(LARGEST_PIECE, Math.max(FIRST_PIECE, 2L * piece.capacity()));
      piece = ByteBuffer.wrap(storage.range(file, next, (int) Math.min(size, end - next)));
      next += piece.remaining();
    }
    return piece.hasRemaining();
  }

  @Override
  public int read() {
    return fill() ? Byte.toUnsignedInt(piece.get()) : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) {
    if (length > 0 && !fill()) {
      return -1;
    }
    int count = Math.min(length, piece.remaining());
    piece.get(bytes, offset, count);
    return count;
  }

  @Override
  public long skip(long count) {
    int within = (int) Math.max(0, Math.min(count, piece.remaining()));
    long beyond = Math.max(0, Math.min(count - within, end - next));
    piece.position(piece.position() + within);
    next += beyond;
    return within + beyond;
  }

  /** A gzip reader asks this to learn whether another compressed part follows. */
  @Override
  public int available() {
    return (int) Math.min(Integer.MAX_VALUE, piece.remaining() + end - next);
  }
}
