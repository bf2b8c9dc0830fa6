package imgest.media;

import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * Reads a large file in pieces, each by a call of its own. So a bucket's connection never idles
 * while the model is busy, each piece is retried alone, and what is skipped is not fetched.
 */
public final class BlobStream extends InputStream {
  /** Pieces grow from this size, since a reader may want only the first members. */
  private static final int FIRST_PIECE = 256 << 10;

  private static final int LARGEST_PIECE = 4 << 20;

  private final Blob content;
  private final long end;
  private long next;
  private ByteBuffer piece = ByteBuffer.allocate(0);

  public BlobStream(Blob content, long start, long end) {
    this.content = content;
    this.next = start;
    this.end = end;
  }

  public long position() {
    return next - piece.remaining();
  }

  /** Goes to another place. After a long jump, the pieces start small again. */
  public void seek(long position) {
    long start = next - piece.limit();
    if (position >= start && position <= next) {
      piece.position((int) (position - start));
    } else {
      boolean near = position > next && position - next < piece.capacity();
      piece = near ? piece.limit(0) : ByteBuffer.allocate(0);
      next = position;
    }
  }

  private boolean fill() {
    if (!piece.hasRemaining() && next < end) {
      long size = Math.min(LARGEST_PIECE, Math.max(FIRST_PIECE, 2L * piece.capacity()));
      piece = ByteBuffer.wrap(content.range(next, (int) Math.min(size, end - next)));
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
    long skipped = Math.max(0, Math.min(count, end - position()));
    seek(position() + skipped);
    return skipped;
  }

  /** A gzip reader asks this to learn whether another compressed part follows. */
  @Override
  public int available() {
    return (int) Math.min(Integer.MAX_VALUE, Math.max(0, end - position()));
  }
}
