package imgest.media.picture;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import imgest.media.Framing;
import java.io.EOFException;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import javax.imageio.ImageTypeSpecifier;

/** Reads a page of a TIFF or BigTIFF with TwelveMonkeys. */
final class TiffCodec implements Codec {

  private static final int UNCOMPRESSED = 1;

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
    Orientation orientation =
        page.has(TIFF.TAG_ORIENTATION)
            ? Orientation.ofExif((int) page.number(TIFF.TAG_ORIENTATION, 1))
            : null;

    this.header =
        new Header(
            (int) page.number(TIFF.TAG_IMAGE_WIDTH, 0),
            (int) page.number(TIFF.TAG_IMAGE_HEIGHT, 0),
            file.exif
                .turned(orientation)
                .orXmp(page.value(TIFF.TAG_XMP) instanceof byte[] xmp ? xmp : null),
            page.value(TIFF.TAG_ICC_PROFILE) instanceof byte[] bytes ? bytes : Header.NO_PROFILE);
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public double pixelHeight() {
    return page.value(TIFF.TAG_X_RESOLUTION) instanceof Number across
            && page.value(TIFF.TAG_Y_RESOLUTION) instanceof Number down
        ? Header.pixelHeight(across.doubleValue(), down.doubleValue())
        : 1;
  }

  @Override
  public Picture decode(Framing framing, Backdrop backdrop, MemoryBudget.Share memory)
      throws IOException {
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
    if (TiffSamples.isNeededFor(page)) {
      return new TiffSamples(file.bytes, page, header).decode(backdrop, memory);
    }
    ImageIoInput input = file.input(header.pixels());
    // In the file's own colour space: converting it costs far less once the picture is small.
    ImageTypeSpecifier type = input.reader().getRawImageType(index);
    // A JPEG strip, which may be the whole picture, is decoded beside it and then copied.
    int copies = JPEG_COMPRESSIONS.contains(compression) ? 2 : 1;
    int step = ImageIoInput.reserve(header, copies * ImageIoInput.bitsPerPixel(type), 0, memory);
    return input.read(index, header, step, backdrop, type, header.profile());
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

  @Override
  public boolean holdsMore() {
    return file.directories.stream().filter(TiffDirectory::isPage).count() > 1
        || (page.number(TIFF.TAG_BITS_PER_SAMPLE, 1) > 8
            && page.number(TIFF.TAG_PHOTOMETRIC_INTERPRETATION, 1) < 2)
        || TiffSamples.isNeededFor(page);
  }
}
