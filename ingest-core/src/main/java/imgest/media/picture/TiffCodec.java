package imgest.media.picture;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import imgest.media.Framing;
import java.io.EOFException;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.spi.ImageReaderSpi;

/** Reads a page of a TIFF or BigTIFF with TwelveMonkeys. */
final class TiffCodec implements Codec {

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

  private final TiffFile file;
  private final int index;
  private final TiffDirectory page;
  private final Header header;

  TiffCodec(TiffFile file, int index) {
    this.file = file;
    this.index = index;
    this.page = file.directories.get(index);
    Orientation orientation = Orientation.ofExif((int) page.number(TIFF.TAG_ORIENTATION, 1));

    this.header =
        new Header(
            (int) page.number(TIFF.TAG_IMAGE_WIDTH, 0),
            (int) page.number(TIFF.TAG_IMAGE_HEIGHT, 0),
            new Exif(orientation, file.exif.capturedAt()),
            page.value(TIFF.TAG_ICC_PROFILE) instanceof byte[] bytes ? bytes : Header.NO_PROFILE);
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Picture decode(Framing framing, MemoryBudget.Share memory) throws IOException {
    long compression = page.number(TIFF.TAG_COMPRESSION, UNCOMPRESSED);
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
    if (page.number(TIFF.TAG_TILE_WIDTH, 0) > header.width() + 8192L
        || page.number(TIFF.TAG_TILE_HEIGTH, 0) > header.height() + 8192L) {
      throw new IOException("its tiles are far larger than the picture");
    }
    ImageIoInput input = file.input(plugin(), header.pixels());
    // In the file's own colour space: converting it costs far less once the picture is small.
    ImageTypeSpecifier type = input.reader().getRawImageType(index);
    // A JPEG strip, which may be the whole picture, is decoded beside it and then copied.
    int copies = JPEG_COMPRESSIONS.contains(compression) ? 2 : 1;
    int step = ImageIoInput.reserve(header, copies * ImageIoInput.bitsPerPixel(type), 0, memory);
    return input.read(index, header, step, type, header.profile());
  }

  /** TwelveMonkeys clips floats to 0..1. The JDK does not, but lacks predictors and BigTIFF. */
  private ImageReaderSpi plugin() throws IOException {
    boolean plainGreyFloats =
        page.number(TIFF.TAG_SAMPLE_FORMAT, 1) == FLOATING_POINT
            && page.number(TIFF.TAG_BITS_PER_SAMPLE, 1) >= 32
            && page.number(TIFF.TAG_SAMPLES_PER_PIXEL, 1) == 1
            && page.number(TIFF.TAG_PREDICTOR, 1) == 1;
    return plainGreyFloats
            && ImageIoPlugins.JDK_TIFF.canDecodeInput(new ByteArrayImageInputStream(file.bytes))
        ? ImageIoPlugins.JDK_TIFF
        : ImageIoPlugins.TIFF;
  }

  private void requireWithinFile(int offsetsTag, int lengthsTag) throws EOFException {
    long[] offsets = page.numbers(offsetsTag);
    long[] lengths = page.numbers(lengthsTag);
    for (int i = 0; i < Math.min(offsets.length, lengths.length); i++) {
      if (offsets[i] + lengths[i] > file.bytes.length) {
        throw new EOFException();
      }
    }
  }
}
