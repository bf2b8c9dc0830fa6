package imgest.media.picture;

import com.twelvemonkeys.imageio.metadata.CompoundDirectory;
import com.twelvemonkeys.imageio.metadata.Directory;
import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import imgest.media.Framing;
import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.spi.ImageReaderSpi;

/** Reads the first page of a TIFF or BigTIFF with TwelveMonkeys. */
final class TiffCodec implements Codec {
  private static final int TAG_NEW_SUBFILE_TYPE = 254;
  private static final int TAG_DNG_VERSION = 50706;
  private static final int UNCOMPRESSED = 1;
  private static final int FLOATING_POINT = 3;
  private static final Set<Long> JPEG_COMPRESSIONS = Set.of(6L, 7L);
  private static final Map<Long, String> UNSUPPORTED_COMPRESSIONS =
      Map.of(
          34712L,
          "JPEG 2000",
          34887L,
          "LERC",
          34925L,
          "LZMA",
          50000L,
          "Zstandard",
          50001L,
          "WebP",
          50002L,
          "JPEG XL");

  private final byte[] file;
  private final Directory page;
  private final Header header;

  TiffCodec(byte[] file) throws IOException {
    this.file = file;
    CompoundDirectory pages =
        (CompoundDirectory) new TIFFReader().read(new ByteArrayImageInputStream(file));
    // Most writers put the directory last, so that is what a cut file lacks.
    if (pages.directoryCount() == 0 || pages.getDirectory(0).size() == 0) {
      throw new EOFException();
    }
    this.page = pages.getDirectory(0);
    // RAW files are TIFFs whose first page is a preview of the sensor's data.
    if (has(TAG_DNG_VERSION) || (number(TAG_NEW_SUBFILE_TYPE, 0) == 1 && has(TIFF.TAG_SUB_IFD))) {
      throw ImageDecoder.unsupported(Format.RAW.title());
    }
    Orientation orientation = Orientation.ofExif((int) number(TIFF.TAG_ORIENTATION, 1));
    Entry profile = page.getEntryById(TIFF.TAG_ICC_PROFILE);
    this.header =
        new Header(
            (int) number(TIFF.TAG_IMAGE_WIDTH, 0),
            (int) number(TIFF.TAG_IMAGE_HEIGHT, 0),
            new Exif(orientation, Exif.read(file, 0).capturedAt()),
            profile != null && profile.getValue() instanceof byte[] bytes
                ? bytes
                : Header.NO_PROFILE);
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Picture decode(Framing framing, MemoryBudget.Share memory) throws IOException {
    long compression = number(TIFF.TAG_COMPRESSION, UNCOMPRESSED);
    if (UNSUPPORTED_COMPRESSIONS.containsKey(compression)) {
      throw ImageDecoder.unsupported(
          "TIFF with " + UNSUPPORTED_COMPRESSIONS.get(compression) + " compression");
    }
    // The reader leaves missing compressed data black. It does notice missing plain data, whose
    // stated lengths are often wrong.
    if (compression != UNCOMPRESSED) {
      requireWithinFile(TIFF.TAG_STRIP_OFFSETS, TIFF.TAG_STRIP_BYTE_COUNTS);
      requireWithinFile(TIFF.TAG_TILE_OFFSETS, TIFF.TAG_TILE_BYTE_COUNTS);
    }
    // The reader sizes its buffers by the tile.
    if (number(TIFF.TAG_TILE_WIDTH, 0) > header.width() + 8192L
        || number(TIFF.TAG_TILE_HEIGTH, 0) > header.height() + 8192L) {
      throw new IOException("its tiles are far larger than the picture");
    }
    try (ImageIoInput input = new ImageIoInput(plugin(), padded())) {
      // In the file's own colour space: converting it costs far less once the picture is small.
      ImageTypeSpecifier type = input.reader().getRawImageType(0);
      // A JPEG strip, which may be the whole picture, is decoded beside it and then copied.
      int copies = JPEG_COMPRESSIONS.contains(compression) ? 2 : 1;
      int step = ImageIoInput.reserve(header, copies * ImageIoInput.bitsPerPixel(type), 0, memory);
      return input.read(header, step, type, header.profile());
    }
  }

  /** TwelveMonkeys clips floats to 0..1. The JDK does not, but lacks predictors and BigTIFF. */
  private ImageReaderSpi plugin() throws IOException {
    boolean plainGreyFloats =
        number(TIFF.TAG_SAMPLE_FORMAT, 1) == FLOATING_POINT
            && number(TIFF.TAG_BITS_PER_SAMPLE, 1) >= 32
            && number(TIFF.TAG_SAMPLES_PER_PIXEL, 1) == 1
            && number(TIFF.TAG_PREDICTOR, 1) == 1;
    return plainGreyFloats
            && ImageIoPlugins.JDK_TIFF.canDecodeInput(new ByteArrayImageInputStream(file))
        ? ImageIoPlugins.JDK_TIFF
        : ImageIoPlugins.TIFF;
  }

  /**
   * The reader takes a file for damaged if it expands more than 512 times, as a scanned page with
   * little on it does. Pixels and memory are limited already, so pad it for 16 bytes a pixel.
   */
  private byte[] padded() {
    long least = header.pixels() * 16 / 512 + 1;
    return file.length >= least ? file : Arrays.copyOf(file, Math.toIntExact(least));
  }

  private void requireWithinFile(int offsetsTag, int lengthsTag) throws EOFException {
    long[] offsets = numbers(offsetsTag);
    long[] lengths = numbers(lengthsTag);
    for (int i = 0; i < Math.min(offsets.length, lengths.length); i++) {
      if (offsets[i] + lengths[i] > file.length) {
        throw new EOFException();
      }
    }
  }

  private boolean has(int tag) {
    return page.getEntryById(tag) != null;
  }

  private long number(int tag, long absent) {
    long[] numbers = numbers(tag);
    return numbers.length == 0 ? absent : numbers[0];
  }

  /** A value is a boxed number, or an array of any primitive type. */
  private long[] numbers(int tag) {
    Object value = has(tag) ? page.getEntryById(tag).getValue() : null;
    if (value instanceof Number number) {
      return new long[] {number.longValue()};
    }
    int count = value != null && value.getClass().isArray() ? Array.getLength(value) : 0;
    return IntStream.range(0, count).mapToLong(i -> Array.getLong(value, i)).toArray();
  }
}
