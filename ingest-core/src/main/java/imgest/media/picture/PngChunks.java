package imgest.media.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.InflaterInputStream;
import org.apache.commons.lang3.ArrayUtils;

/** The chunks that a PNG holds in full, in order. Their checksums are not looked at. */
@SuppressWarnings("ArrayRecordComponent")
record PngChunks(byte[] file, List<Chunk> all, boolean isCut) {
  private static final int SIGNATURE_BYTES = 8;

  /** Each chunk has its length, its type and a checksum around its content. */
  private static final int FRAME_BYTES = 12;

  private static final int MAX_INFLATED_BYTES = 16 << 20;
  private static final byte[] END = HexFormat.of().parseHex("0000000049454e44ae426082");

  record Chunk(String type, int start, int length) {}

  static PngChunks of(byte[] file) {
    List<Chunk> all = new ArrayList<>();
    for (int at = SIGNATURE_BYTES; at + FRAME_BYTES <= file.length; ) {
      Chunk chunk =
          new Chunk(
              new String(file, at + 4, 4, ISO_8859_1), at + 8, ByteBuffer.wrap(file).getInt(at));
      if (chunk.type().equals("IEND")) {
        break;
      }
      if (chunk.length() < 0 || chunk.length() > file.length - at - FRAME_BYTES) {
        return new PngChunks(
            file,
            all,
            all.stream().noneMatch(each -> each.type().equals("IDAT"))
                || chunk.type().equals("IDAT"));
      }
      all.add(chunk);
      at += chunk.length() + FRAME_BYTES;
    }
    return new PngChunks(file, all, all.stream().noneMatch(each -> each.type().equals("IDAT")));
  }

  Optional<byte[]> first(String type) {
    return all.stream().filter(chunk -> chunk.type().equals(type)).findFirst().map(this::content);
  }

  private byte[] content(Chunk chunk) {
    return Arrays.copyOfRange(file, chunk.start(), chunk.start() + chunk.length());
  }

  /** Returns these chunks one after the other, each with its frame. */
  byte[] joined(List<Chunk> chunks, int before, int after) {
    ByteBuffer out =
        ByteBuffer.allocate(
                before
                    + after
                    + chunks.stream().mapToInt(chunk -> chunk.length() + FRAME_BYTES).sum())
            .position(before);
    chunks.forEach(chunk -> out.put(file, chunk.start() - 8, chunk.length() + FRAME_BYTES));
    return out.array();
  }

  /**
   * Returns a PNG of the pixels alone. The JDK's reader refuses a whole file for a fault in any
   * other chunk.
   */
  byte[] bare() {
    byte[] bare =
        joined(
            all.stream()
                .filter(chunk -> Set.of("IHDR", "PLTE", "tRNS", "IDAT").contains(chunk.type()))
                .toList(),
            SIGNATURE_BYTES,
            END.length);
    return ByteBuffer.wrap(bare)
        .put(file, 0, SIGNATURE_BYTES)
        .put(bare.length - END.length, END)
        .array();
  }

  /** Returns the ICC profile, or nothing if it is damaged, which viewers take for sRGB. */
  Optional<byte[]> profile() {
    return first("iCCP").flatMap(chunk -> inflated(chunk, afterZero(chunk, 0) + 1));
  }

  /** Returns the text with this keyword, from any of the three kinds of chunk. */
  Optional<byte[]> text(String keyword) {
    return all.stream()
        .filter(
            chunk ->
                Set.of("tEXt", "zTXt", "iTXt").contains(chunk.type())
                    && Bytes.has(file, chunk.start(), keyword + "\0")
                    && chunk.length() > keyword.length() + 2)
        .findFirst()
        .flatMap(
            chunk -> {
              byte[] content = content(chunk);
              int after = keyword.length() + 1;
              // An international text has two flags, a language and a translated keyword first.
              int start =
                  chunk.type().equals("iTXt")
                      ? afterZero(content, afterZero(content, after + 2))
                      : after + (chunk.type().equals("zTXt") ? 1 : 0);
              boolean deflated =
                  chunk.type().equals("zTXt")
                      || (chunk.type().equals("iTXt") && content[after] != 0);
              return deflated
                  ? inflated(content, start)
                  : Optional.of(ArrayUtils.subarray(content, start, content.length));
            });
  }

  /** Returns what ImageMagick keeps as a text: a name, a length, and the bytes in hexadecimal. */
  Optional<byte[]> rawProfile(String name) {
    return text("Raw profile type " + name)
        .map(
            text ->
                new String(text, ISO_8859_1)
                    .replaceFirst("(?s)^\\s*\\S+\\s+\\d+\\s", "")
                    .replaceAll("\\P{XDigit}", ""))
        .map(digits -> HexFormat.of().parseHex(digits, 0, digits.length() / 2 * 2));
  }

  private static int afterZero(byte[] content, int from) {
    int zero = ArrayUtils.indexOf(content, (byte) 0, from);
    return zero < 0 ? content.length : zero + 1;
  }

  private static Optional<byte[]> inflated(byte[] content, int start) {
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(content, start, content.length))) {
      return Optional.of(in.readNBytes(MAX_INFLATED_BYTES));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
