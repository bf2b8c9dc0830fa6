package imgest.media.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import imgest.media.Framing;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Reads JPEG 2000 with FFmpeg, which leaves out the finest levels where a smaller picture is
 * enough.
 */
final class Jpeg2000Codec implements Codec {
  /** The start of the code stream, and of the segment that gives its size. */
  private static final String START = "\377O\377Q";

  private static final int MAX_HALVINGS = 5;

  private final byte[] file;
  private final Header header;
  private final int components;
  private final int levels;

  Jpeg2000Codec(byte[] file) throws IOException {
    int at = codeStream(file);
    ByteBuffer in = ByteBuffer.wrap(file);
    this.file = file;
    this.header =
        new Header(
            in.getInt(at + 8) - in.getInt(at + 16),
            in.getInt(at + 12) - in.getInt(at + 20),
            Exif.NONE,
            Header.NO_PROFILE);
    this.components = in.getChar(at + 40);
    // The coding style gives the count of levels. It comes first in all but odd files.
    int style = at + 4 + in.getChar(at + 4);
    this.levels = Bytes.has(file, style, "\377R") ? file[style + 9] : 0;
  }

  private static int codeStream(byte[] file) throws IOException {
    return Bytes.has(file, 0, START)
        ? 0
        : Box.require(Box.split(ByteBuffer.wrap(file)), "jp2c").arrayOffset();
  }

  @Override
  public Header header() {
    return header;
  }

  int components() {
    return components;
  }

  @Override
  public Picture decode(Framing framing, Backdrop backdrop, MemoryBudget.Share memory)
      throws IOException {
    // Boxes may follow the code stream. FFmpeg would fill in a missing end without a word.
    if (!new String(file, ISO_8859_1).substring(codeStream(file)).contains("\377\331")) {
      throw new EOFException();
    }
    Ffmpeg.Coded coded = reducedBy(header.shrinkFor(framing) / 2);
    Header reduced = new Header(coded.width(), coded.height(), Exif.NONE, Header.NO_PROFILE);
    // The box that names the colour space gives 12 for CMYK.
    boolean inks =
        new String(file, 0, codeStream(file), ISO_8859_1).contains("colr\1\0\0\0\0\0\14");
    Canvas canvas = new Canvas(reduced, framing, backdrop, memory, 0, nativeBytes(coded));
    Ffmpeg.decode(
        coded,
        ColourCoding.FULL_RANGE,
        (y, rgba) -> canvas.paint(0, y, inks ? Inks.toRgba(rgba) : rgba));
    return canvas
        .picture()
        .shrunkFrom(1 << coded.halvings(), header.width(), header.height(), Header.NO_PROFILE);
  }

  /** Returns the picture as it is decoded when it may be up to so many times smaller. */
  Ffmpeg.Coded reducedBy(double factor) {
    int halvings = Math.max(0, Math.min(Math.getExponent(factor), Math.min(MAX_HALVINGS, levels)));
    return new Ffmpeg.Coded(
        "jpeg2000",
        new byte[0],
        List.of(file),
        ((header.width() - 1) >> halvings) + 1,
        ((header.height() - 1) >> halvings) + 1,
        halvings);
  }

  /** The decoder keeps each sample as four bytes, beside its picture. */
  long nativeBytes(Ffmpeg.Coded coded) {
    return Ffmpeg.nativeBytes(file.length, coded.width(), coded.height(), 6 * components);
  }
}
