package imgest.media.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import imgest.media.Framing;
import java.awt.Dimension;
import java.awt.Rectangle;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads WebP with FFmpeg. That decodes no animations, so a frame's chunks are wrapped as a still
 * picture; those of a still picture go the same way.
 */
final class WebpCodec implements Codec {
  private static final int ALPHA_FLAG = 0x10;
  private static final int MAX_CHUNKS = 100_000;

  private final byte[] file;
  private final Header header;
  private final Map<String, ByteBuffer> frameChunks;
  private final Rectangle frame;

  WebpCodec(byte[] file) throws IOException {
    this(file, null);
  }

  /** Takes the chunk of a frame, or null for the first. */
  private WebpCodec(byte[] file, @Nullable ByteBuffer chosen) throws IOException {
    this.file = file;
    Map<String, ByteBuffer> chunks = firstChunks(body());
    ByteBuffer animation = chosen != null ? chosen : chunks.get("ANMF");
    this.frameChunks = animation == null ? chunks : firstChunks(animation.position(16));
    this.frame = new Rectangle(codedSize(frameChunks));
    Dimension size = frame.getSize();
    ByteBuffer extended = chunks.get("VP8X");
    if (animation != null && extended != null) {
      frame.setLocation(2 * threeBytes(animation, 0), 2 * threeBytes(animation, 3));
      size = new Dimension(threeBytes(extended, 4) + 1, threeBytes(extended, 7) + 1);
    }
    ByteBuffer exif = chunks.get("EXIF");
    ByteBuffer profile = chunks.get("ICCP");
    ByteBuffer xmp = chunks.get("XMP ");
    this.header =
        new Header(
            size.width,
            size.height,
            (exif == null ? Exif.NONE : Exif.ofBlock(Bytes.copy(exif)))
                .orXmp(xmp == null ? null : Bytes.copy(xmp)),
            profile == null ? Header.NO_PROFILE : Bytes.copy(profile));
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Picture decode(Framing framing, Backdrop backdrop, MemoryBudget.Share memory)
      throws IOException {
    boolean lossy = frameChunks.containsKey("VP8 ");
    boolean separateAlpha = lossy && frameChunks.containsKey("ALPH");
    List<String> names = separateAlpha ? List.of("ALPH", "VP8 ") : List.of(lossy ? "VP8 " : "VP8L");
    int length = 12 + (separateAlpha ? 18 : 0);
    for (String name : names) {
      length += 8 + even(requireNonNull(frameChunks.get(name)).limit());
    }
    // Alpha is coded as a lossless picture of its own, four bytes a pixel.
    int bytesPerPixel = separateAlpha ? 7 : lossy ? 2 : 5;
    long nativeBytes = Ffmpeg.nativeBytes(length, frame.width, frame.height, bytesPerPixel);
    Canvas canvas = new Canvas(header, framing, backdrop, memory, length, nativeBytes);

    ByteBuffer still = ByteBuffer.allocate(length);
    still.order(ByteOrder.LITTLE_ENDIAN);
    still.put("RIFF".getBytes(ISO_8859_1)).putInt(length - 8).put("WEBP".getBytes(ISO_8859_1));
    if (separateAlpha) {
      still.put("VP8X".getBytes(ISO_8859_1)).putInt(10).putInt(ALPHA_FLAG);
      still
          .putChar((char) (frame.width - 1))
          .put((byte) 0)
          .putChar((char) (frame.height - 1))
          .put((byte) 0);
    }
    for (String name : names) {
      ByteBuffer chunk = requireNonNull(frameChunks.get(name));
      still.put(name.getBytes(ISO_8859_1)).putInt(chunk.limit()).put(chunk.duplicate());
      still.position(even(still.position()));
    }
    Ffmpeg.decode(
        new Ffmpeg.Coded("webp", still.array(), frame.width, frame.height),
        ColourCoding.WEBP,
        (y, rgba) -> canvas.paint(frame.x, frame.y + y, rgba));
    return canvas.picture();
  }

  /**
   * A frame may be only a patch on those before it, so this takes the largest of the later half.
   */
  @Override
  public List<Codec> laterFrames() throws IOException {
    List<ByteBuffer> frames =
        chunks(body()).stream()
            .filter(chunk -> chunk.type().equals("ANMF"))
            .map(Box::content)
            .toList();
    return frames.size() < 2
        ? List.of()
        : List.of(
            new WebpCodec(
                file,
                Collections.max(
                    frames.subList(frames.size() / 2, frames.size()),
                    Comparator.comparingInt(ByteBuffer::limit))));
  }

  private ByteBuffer body() {
    ByteBuffer in = Bytes.littleEndian(file);
    // The stated length leaves out whatever was appended to the file.
    in.limit((int) Math.min(file.length, 8 + Integer.toUnsignedLong(in.getInt(4))));
    Bytes.skip(in, 12);
    return in;
  }

  private static Map<String, ByteBuffer> firstChunks(ByteBuffer in) {
    return chunks(in).stream()
        .collect(Collectors.toMap(Box::type, Box::content, (first, later) -> first));
  }

  /** Returns the chunks that are of use, and that the file holds in full. */
  private static List<Box> chunks(ByteBuffer in) {
    Set<String> wanted = Set.of("VP8X", "VP8 ", "VP8L", "ALPH", "ANMF", "EXIF", "XMP ", "ICCP");
    List<Box> chunks = new ArrayList<>();
    while (in.remaining() >= 8 && chunks.size() < MAX_CHUNKS) {
      String name = Bytes.code(in);
      long length = Integer.toUnsignedLong(in.getInt());
      if (length > in.remaining()) {
        break;
      }
      ByteBuffer chunk = Bytes.take(in, length);
      if (wanted.contains(name)) {
        chunks.add(new Box(name, chunk));
      }
      Bytes.skip(in, Math.min(length & 1, in.remaining()));
    }
    return chunks;
  }

  /** Both codings state each side in 14 bits. */
  private static Dimension codedSize(Map<String, ByteBuffer> chunks) throws EOFException {
    ByteBuffer lossy = chunks.get("VP8 ");
    if (lossy != null) {
      return new Dimension(lossy.getChar(6) & 0x3fff, lossy.getChar(8) & 0x3fff);
    }
    ByteBuffer lossless = chunks.get("VP8L");
    if (lossless == null) {
      throw new EOFException();
    }
    int sides = lossless.getInt(1);
    return new Dimension((sides & 0x3fff) + 1, ((sides >> 14) & 0x3fff) + 1);
  }

  private static int threeBytes(ByteBuffer in, int at) {
    return in.getChar(at) | (in.get(at + 2) & 0xff) << 16;
  }

  private static int even(int length) {
    return length + (length & 1);
  }
}
