package imgest.media.picture;

import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import java.awt.image.BufferedImage;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.spi.ImageReaderSpi;
import org.jspecify.annotations.Nullable;

/** An ImageIO reader over a file's bytes. A picture too large to hold whole is subsampled. */
final class ImageIoInput implements AutoCloseable {
  /** Fixed, so that a picture gets the same vector under any heap from 512 MB up. */
  private static final long MAX_DECODED_BYTES = 224 << 20;

  private final ImageReader reader;
  private final List<String> warnings = new ArrayList<>();

  ImageIoInput(ImageReaderSpi plugin, byte[] file) throws IOException {
    this.reader = plugin.createReaderInstance();
    reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
    reader.setInput(new ByteArrayImageInputStream(file), false, true);
  }

  ImageReader reader() {
    return reader;
  }

  static int bitsPerPixel(ImageTypeSpecifier type) {
    return IntStream.of(type.getSampleModel().getSampleSize()).sum();
  }

  /** Takes the memory for a decode, and returns the step between pixels that makes it fit. */
  static int reserve(Header header, int bitsPerPixel, long nativeBytes, MemoryBudget.Share memory) {
    // The reader's picture, then ours in RGB.
    double bytesPerPixel = bitsPerPixel / 8.0 + 3;
    // Readers hold a few rows at full width whatever the step, some as an int a sample.
    long rows = (long) (16 * bytesPerPixel * header.width());
    long room = Math.min(MAX_DECODED_BYTES, memory.heapLimit() - rows);
    int step = 1;
    while (room > 0 && step < 64 && header.pixelsAt(step) * bytesPerPixel > room) {
      // Powers of two divide a TIFF's tiles, which other steps would leave seams between.
      step *= 2;
    }
    memory.take(rows + (long) (header.pixelsAt(step) * bytesPerPixel), nativeBytes);
    return step;
  }

  /**
   * Reads every {@code step}th pixel of every {@code step}th row.
   *
   * @param type of the reader's picture, or null for the reader's choice
   * @param profile what the reader leaves to be applied
   */
  Picture read(
      Header header, int step, Backdrop backdrop, @Nullable ImageTypeSpecifier type, byte[] profile)
      throws IOException {
    return read(0, header, step, backdrop, type, profile);
  }

  /** The same for one of several pictures. */
  Picture read(
      int index,
      Header header,
      int step,
      Backdrop backdrop,
      @Nullable ImageTypeSpecifier type,
      byte[] profile)
      throws IOException {
    // Memory was taken for the header's size, which a damaged file may state twice.
    if (reader.getWidth(index) != header.width() || reader.getHeight(index) != header.height()) {
      throw new IOException("it states two different sizes");
    }
    ImageReadParam settings = reader.getDefaultReadParam();
    settings.setSourceSubsampling(step, step, 0, 0);
    settings.setDestinationType(type);
    BufferedImage image;
    try {
      image = reader.read(index, settings);
    } catch (IOException e) {
      // What libjpeg makes of a segment that was cut in two says nothing useful.
      throw warnedOf("Missing EOI") ? new EOFException() : e;
    }
    // libjpeg fills what is missing with grey. A missing end marker alone loses nothing.
    if (warnedOf("Missing EOI") && warnedOf("premature end")) {
      throw new EOFException();
    }
    return new Picture(
        Flattener.flatten(image, backdrop, Double.NaN),
        step,
        header.width(),
        header.height(),
        profile,
        image.getColorModel().hasAlpha());
  }

  boolean hasWarned() {
    return !warnings.isEmpty();
  }

  boolean warnedOf(String words) {
    return warnings.stream().anyMatch(warning -> warning.contains(words));
  }

  @Override
  public void close() {
    reader.dispose();
  }
}
