package imgest.source;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.media.Blob;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** The way to one item's content. A failure is an {@link ImgestException} with the bare reason. */
public interface Opener {
  /**
   * Content that has been read.
   *
   * @param validator what a web server gave to recognise it by, or empty
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Opened(byte[] bytes, String validator) {}

  /** Returns the content, or nothing if a validator is given and its server says that it holds. */
  Optional<Opened> open(long maxBytes, String validator);

  /** Returns content that is read where it lies, a little at a time, if it can be. */
  default Optional<Blob> inPlace() {
    return Optional.empty();
  }

  /** Returns how much memory it keeps in use until it has been opened. */
  default int heldBytes() {
    return 0;
  }

  /** Returns how large the content is, or 0 if that is not known. */
  default long size() {
    return heldBytes();
  }

  /** Returns the same way to content whose size is known. */
  default Opener ofSize(long bytes) {
    return new Opener() {
      @Override
      public Optional<Opened> open(long maxBytes, String validator) {
        return Opener.this.open(maxBytes, validator);
      }

      @Override
      public Optional<Blob> inPlace() {
        return Opener.this.inPlace();
      }

      @Override
      public long size() {
        return bytes;
      }
    };
  }

  /** For a file or an object, which can be read whole up to a limit, or in place. */
  static Opener ofFile(LongFunction<byte[]> whole, Supplier<Blob> inPlace) {
    return new Opener() {
      @Override
      public Optional<Opened> open(long maxBytes, String validator) {
        return Optional.of(new Opened(whole.apply(maxBytes), ""));
      }

      @Override
      public Optional<Blob> inPlace() {
        return Optional.of(inPlace.get());
      }
    };
  }

  /** For content that had to be read in passing, since its source is a stream. */
  static Opener holding(byte[] bytes) {
    return new Opener() {
      @Override
      public Optional<Opened> open(long maxBytes, String validator) {
        if (bytes.length > maxBytes) {
          throw LocalFiles.tooLarge(maxBytes);
        }
        return Optional.of(new Opened(bytes, ""));
      }

      @Override
      public int heldBytes() {
        return bytes.length;
      }
    };
  }

  /** For an item that has no usable content. */
  static Opener failing(ErrorCode code, String reason) {
    return (maxBytes, validator) -> {
      throw new ImgestException(code, reason);
    };
  }
}
