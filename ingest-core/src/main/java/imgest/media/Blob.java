package imgest.media;

import imgest.io.Sha256;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * An item's content, which can be read at any place and need not fit in memory. A failed read is an
 * {@link ImgestException} with the bare reason.
 */
public interface Blob {
  long size();

  /** Returns so many bytes from this place on, or fewer where the content ends. */
  byte[] range(long start, int length);

  /** Returns all of it. The array may be shared. */
  default byte[] whole() {
    return range(0, Math.toIntExact(size()));
  }

  default BlobStream stream() {
    return new BlobStream(this, 0, size());
  }

  /** Returns the SHA-256 of the content, in hexadecimal. */
  default String sha256() {
    MessageDigest digest = Sha256.newDigest();
    int piece = 4 << 20;
    for (long at = 0; at < size(); at += piece) {
      digest.update(range(at, piece));
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  /** Reads a range of some content. */
  interface Ranges {
    byte[] read(long start, int length);
  }

  static Blob of(long size, Ranges ranges) {
    return new Blob() {
      @Override
      public long size() {
        return size;
      }

      @Override
      public byte[] range(long start, int length) {
        return start >= size || length == 0
            ? new byte[0]
            : ranges.read(start, (int) Math.min(length, size - start));
      }
    };
  }

  static Blob of(byte[] bytes) {
    return new Blob() {
      @Override
      public long size() {
        return bytes.length;
      }

      @Override
      public byte[] range(long start, int length) {
        return Arrays.copyOfRange(
            bytes, (int) Math.min(start, size()), (int) Math.min(start + length, size()));
      }

      @Override
      public byte[] whole() {
        return bytes;
      }

      @Override
      public String sha256() {
        return Sha256.hex(bytes);
      }
    };
  }
}
