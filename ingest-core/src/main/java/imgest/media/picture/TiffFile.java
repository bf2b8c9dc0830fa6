package imgest.media.picture;

import com.twelvemonkeys.imageio.metadata.CompoundDirectory;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A TIFF or BigTIFF whose directories have been read. Use it from one thread. */
final class TiffFile {
  final byte[] bytes;
  final List<TiffDirectory> directories;
  final Exif exif;

  /**
   * The last page's reader, which the next page shares, since a new one reads every directory
   * again.
   */
  private @Nullable ImageIoInput input;

  private long inputLength;

  TiffFile(byte[] bytes) throws IOException {
    this.bytes = bytes;
    CompoundDirectory all =
        (CompoundDirectory) new TIFFReader().read(new ByteArrayImageInputStream(bytes));
    // Most writers put the directory last, so that is what a cut file lacks.
    if (all.directoryCount() == 0 || all.getDirectory(0).size() == 0) {
      throw new EOFException();
    }
    this.directories =
        IntStream.range(0, all.directoryCount())
            .mapToObj(index -> new TiffDirectory(all.getDirectory(index)))
            .toList();
    this.exif = Exif.read(bytes, 0);
  }

  /** Returns the first page, or a RAW file's preview. */
  Codec firstPicture() throws IOException {
    return directories.get(0).startsARawFile() ? RawCodec.of(this) : new TiffCodec(this, 0);
  }

  /** Follows the chain of directories, which the reader ends without a word where the file does. */
  private void requireEveryDirectory() throws EOFException {
    ByteBuffer in =
        ByteBuffer.wrap(bytes)
            .order(bytes[0] == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    boolean big = in.getShort(2) == '+';
    long next = big ? in.getLong(8) : Integer.toUnsignedLong(in.getInt(4));
    for (int read = 0; read < directories.size() && next != 0; read++) {
      int at = Math.toIntExact(next);
      // A directory is a count, its entries, and the place of the next.
      next =
          big
              ? in.getLong(at + 8 + 20 * (int) in.getLong(at))
              : Integer.toUnsignedLong(in.getInt(at + 2 + 12 * in.getChar(at)));
    }
    if (next >= bytes.length - 16) {
      throw new EOFException();
    }
  }

  /** Returns the index of each page's directory. */
  List<Integer> pages() throws EOFException {
    requireEveryDirectory();
    return IntStream.range(0, directories.get(0).startsARawFile() ? 1 : directories.size())
        .filter(
            index ->
                index == 0
                    || (directories.get(index).isPage()
                        && directories.get(index).has(TIFF.TAG_IMAGE_WIDTH)))
        .boxed()
        .toList();
  }

  /**
   * Returns a reader for a page of so many pixels. The reader takes a file for damaged if it
   * expands more than 512 times, as a scanned page with little on it does. Pixels and memory are
   * limited already, so the file is padded for 16 bytes a pixel.
   */
  ImageIoInput input(long pixels) throws IOException {
    long length = Math.max(bytes.length, pixels * 16 / 512 + 1);
    if (input == null || inputLength < length) {
      input =
          new ImageIoInput(
              ImageIoPlugins.TIFF,
              length == bytes.length ? bytes : Arrays.copyOf(bytes, Math.toIntExact(length)));
      inputLength = length;
    }
    return input;
  }
}
