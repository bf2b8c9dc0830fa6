package imgest.source.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.source.LocalFiles;
import imgest.source.Storage;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a tar, gzipped tar or zip archive, in the order in which they lie in it. An {@link
 * IOException} says what is wrong with the archive, in words for the user.
 */
final class MemberStream implements Closeable {
  /** An archive may expand to this much, and beyond that to {@link #MAX_RATIO} times its size. */
  private static final long FREE_BYTES = 64 << 20;

  private static final int MAX_RATIO = 200;
  private static final int MAX_MEMBERS = 10_000_000;
  private static final int MAX_NAME = 4096;
  private static final int MAX_PADDING = 256 << 10;

  /** A zip ends in a record of 22 bytes, and a comment. */
  private static final int ZIP_TAIL = 22 + 0xffff;

  private static final Pattern ZIP_END = Pattern.compile("(?s)PK\\x05\\x06.{18}");

  private final Charset encoding;
  private final Counted packed;
  private final @Nullable InputStream gunzipped;
  private final ArchiveInputStream<? extends ArchiveEntry> entries;
  private final InputStream content;
  private final boolean empty;
  private final InputStream tail;
  private @Nullable ArchiveEntry entry;
  private long checksum = -1;
  private int members;
  private boolean endMarked;

  /** A fault whose message is complete. */
  static final class Refused extends IOException {
    private static final long serialVersionUID = 1L;

    Refused(String reason) {
      super(reason);
    }
  }

  /** Counts the bytes that are read, and notices their end. */
  private static class Counted extends ProxyInputStream {
    long count;
    boolean ended;

    Counted(InputStream in) {
      super(in);
    }

    @Override
    protected void afterRead(int bytes) throws IOException {
      ended |= bytes < 0;
      count += Math.max(0, bytes);
    }
  }

  /** Stops a bomb: a stream that grows out of all proportion to what has been read of the file. */
  private final class Limited extends Counted {
    Limited(InputStream in) {
      super(in);
    }

    @Override
    protected void afterRead(int bytes) throws IOException {
      super.afterRead(bytes);
      if (count > FREE_BYTES + MAX_RATIO * packed.count) {
        throw new Refused(
            "it expands to over %s times its size, which is the limit".formatted(MAX_RATIO));
      }
    }

    @Override
    public long skip(long bytes) throws IOException {
      return IOUtils.skip(this, bytes);
    }
  }

  /** The first bytes tell the format, whatever the name says. */
  MemberStream(Storage storage, Location file, long size, Charset encoding) throws IOException {
    String magic = HexFormat.of().formatHex(storage.stream(file, 0, 4).readAllBytes());
    this.encoding = encoding;
    this.packed = new Counted(storage.stream(file, 0, size));
    this.tail = storage.stream(file, Math.max(0, size - ZIP_TAIL), size);
    this.empty = magic.equals("504b0506");
    try {
      this.gunzipped =
          magic.startsWith("1f8b") ? new Limited(new GZIPInputStream(packed, 1 << 16)) : null;
    } catch (IOException e) {
      throw explained(e);
    }
    this.entries =
        magic.matches("504b(0304|0708)")
            ? new ZipArchiveInputStream(packed, UTF_8.name(), true, true)
            : tar(requireNonNullElse(gunzipped, packed));
    this.content = new Limited(entries);
  }

  private TarArchiveInputStream tar(InputStream in) {
    return new TarArchiveInputStream(in, encoding.name()) {
      @Override
      protected boolean isEOFRecord(byte @Nullable [] record) {
        endMarked |= record != null && super.isEOFRecord(record);
        return super.isEOFRecord(record);
      }
    };
  }

  /** Goes to the next file and returns its name, or null at the end. */
  @Nullable String next() throws IOException {
    try {
      do {
        advance();
      } while (entry != null && entry.isDirectory());
      return entry == null ? null : name(entry);
    } catch (IOException | IllegalArgumentException e) {
      throw explained(e);
    }
  }

  private void advance() throws IOException {
    ArchiveEntry last = entry;
    // The library would inflate such a member to find its end, and do so without a limit.
    if (last != null && last.getSize() == ArchiveEntry.SIZE_UNKNOWN) {
      IOUtils.consume(content);
    }
    entry = empty ? null : entries.getNextEntry();
    // Its checksum may come only after its content.
    requireIntact(last);
    checksum = -1;
    if (entry == null && !empty) {
      requireWhole();
    } else if (++members > MAX_MEMBERS) {
      throw new Refused("it has over %s members, which is the limit".formatted(MAX_MEMBERS));
    } else if (entry instanceof TarArchiveEntry header && !header.isCheckSumOK()) {
      throw new IOException("a header is wrong");
    } else if (entry != null && !entries.canReadEntryData(entry)) {
      throw new Refused("it is encrypted, or compressed by a method that imgest does not read");
    }
  }

  /** The library takes an archive that is cut off between two members for a whole one. */
  private void requireWhole() throws IOException {
    if (entries instanceof TarArchiveInputStream) {
      // Reading gzip to its end also checks its checksum.
      byte[] rest = requireNonNullElse(gunzipped, packed).readNBytes(MAX_PADDING + 1);
      if (rest.length > MAX_PADDING || !Arrays.equals(rest, new byte[rest.length])) {
        throw new Refused(
            "more follows its end mark, as in a download with holes or two joined archives");
      }
    }
    if (!(entries instanceof ZipArchiveInputStream
        ? ZIP_END.matcher(new String(tail.readAllBytes(), ISO_8859_1)).find()
        : endMarked)) {
      throw new EOFException();
    }
  }

  private void requireIntact(@Nullable ArchiveEntry read) throws IOException {
    if (read instanceof ZipArchiveEntry zipped
        && checksum >= 0
        && zipped.getCrc() >= 0
        && zipped.getCrc() != checksum) {
      throw new ZipException("a member differs from its checksum");
    }
  }

  private String name(ArchiveEntry named) throws IOException {
    String name = named.getName();
    if (named instanceof ZipArchiveEntry zipped) {
      boolean unicode = zipped.getNameSource() != ZipArchiveEntry.NameSource.NAME;
      Optional<String> text = unicode ? Optional.of(name) : decoded(zipped.getRawName());
      name = text.orElseThrow(this::wrongEncoding).replace('\\', '/');
    } else if (encoding.equals(UTF_8) && name.contains("??")) {
      // The library puts a question mark for each byte that is not UTF-8.
      throw wrongEncoding();
    }
    if (name.length() > MAX_NAME) {
      throw new Refused(
          "it has a name of over %s characters, which is the limit".formatted(MAX_NAME));
    }
    return contained(name);
  }

  private Refused wrongEncoding() {
    return new Refused(
        "its names are not %s (name their encoding, as in --encoding GBK)".formatted(encoding));
  }

  private Optional<String> decoded(byte[] name) {
    try {
      return Optional.of(encoding.newDecoder().decode(ByteBuffer.wrap(name)).toString());
    } catch (CharacterCodingException e) {
      return Optional.empty();
    }
  }

  /** Returns a name that, joined to the archive's path, cannot lead out of it. */
  private static String contained(String name) {
    return Stream.of(name.split("/", -1))
        .filter(segment -> !segment.isEmpty() && !segment.equals("."))
        .map(segment -> segment.equals("..") ? "%2E%2E" : segment.replace("\0", "%00"))
        .collect(Collectors.joining("/"));
  }

  /**
   * Reads the current file.
   *
   * @throws ImgestException with the bare reason, if only this member is at fault
   */
  byte[] read(long maxBytes) throws IOException {
    if (entry instanceof TarArchiveEntry link && (link.isLink() || link.isSymbolicLink())) {
      throw new ImgestException(
          ErrorCode.BAD_IMAGE, "it is only a link (pack it with tar -h --hard-dereference)");
    }
    if (requireNonNull(entry).getSize() > maxBytes) {
      throw LocalFiles.tooLarge(maxBytes);
    }
    try {
      byte[] bytes = content.readNBytes((int) maxBytes + 1);
      if (bytes.length > maxBytes) {
        throw LocalFiles.tooLarge(maxBytes);
      }
      CRC32 sum = new CRC32();
      sum.update(bytes);
      checksum = sum.getValue();
      requireIntact(entry);
      return bytes;
    } catch (IOException e) {
      throw explained(e);
    } catch (OutOfMemoryError e) {
      throw LocalFiles.tooLargeForMemory(e);
    }
  }

  private IOException explained(Exception error) {
    if (ImgestException.rootOf(error) instanceof Refused refused) {
      return refused;
    }
    if (error instanceof CharacterCodingException) {
      return wrongEncoding();
    }
    return new Refused(
        error instanceof EOFException || packed.ended
            ? "the archive is cut off; the members before that were taken"
            : "the archive is damaged, or is neither tar nor zip (%.100s)"
                .formatted(ImgestException.reason(error)));
  }

  @Override
  public void close() throws IOException {
    entries.close();
  }
}
