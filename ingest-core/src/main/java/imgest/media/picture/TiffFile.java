package imgest.media.picture;

import com.twelvemonkeys.imageio.metadata.CompoundDirectory;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.spi.ImageReaderSpi;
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

  /** Returns the index of each page's directory. */
  List<Integer> pages() {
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
  ImageIoInput input(ImageReaderSpi plugin, long pixels) throws IOException {
    long length = Math.max(bytes.length, pixels * 16 / 512 + 1);
    if (input == null || inputLength < length || !plugin.isOwnReader(input.reader())) {
      input =
          new ImageIoInput(
              plugin,
              length == bytes.length ? bytes : Arrays.copyOf(bytes, Math.toIntExact(length)));
      inputLength = length;
    }
    return input;
  }
}
