package imgest.source.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunReport.Skipped;
import imgest.io.Sha256;
import imgest.io.TextInput;
import imgest.row.Item;
import imgest.row.Values;
import imgest.row.Version;
import imgest.source.FileKinds;
import imgest.source.Opener;
import imgest.source.Storage;
import imgest.source.Versions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A tar or zip file whose pictures are items, under keys such as {@code /data/00.tar/cat.jpg}.
 *
 * @param file the archive itself, as a scan found it
 * @param place where this machine reads it
 */
public record Archive(
    Item file, Location place, RunOptions options, SidecarColumns columns, Storage storage) {
  /** Receives what an archive holds. */
  public interface Receiver {
    /** A picture. It is not complete if a fault of the archive may have cost it a sidecar. */
    void member(Item member, Opener content, boolean complete) throws InterruptedException;

    void skipped(String key, Skipped kind);

    /** A sidecar's field that the column of its name cannot hold. */
    void misfit(String column);
  }

  /** Says why an archive cannot be read to its end, and would not be next time either. */
  public static final class Damaged extends Exception {
    private static final long serialVersionUID = 1L;

    private Damaged(IOException cause) {
      super(cause);
    }

    @Override
    public String getMessage() {
      return ImgestException.reason(requireNonNull(getCause()));
    }
  }

  /** Returns a text that stays the same for as long as reading it would give the same members. */
  public String reading() {
    return "%s %s %s %s %s"
        .formatted(
            file.version().size(),
            file.version().modifiedMillis(),
            options.encoding(),
            options.hidden(),
            maxBytes());
  }

  /** Reads the whole archive, and reports each of its files. */
  public void members(Receiver receiver) throws Damaged, InterruptedException {
    try {
      new SampleReader(this, (name, kind) -> receiver.skipped(file.key() + "/" + name, kind))
          .read((picture, sidecars, complete) -> report(picture, sidecars, complete, receiver));
    } catch (IOException e) {
      throw new Damaged(e);
    }
  }

  private void report(
      SampleReader.Sample picture,
      Map<String, byte[]> sidecars,
      boolean complete,
      Receiver receiver)
      throws InterruptedException {
    Opener content = picture.content();
    Map<String, String> texts = new LinkedHashMap<>();
    for (Map.Entry<String, byte[]> sidecar : sidecars.entrySet()) {
      try {
        texts.put(sidecar.getKey(), text(sidecar.getValue()));
      } catch (CharacterCodingException e) {
        content =
            Opener.failing(
                ErrorCode.SOURCE_UNAVAILABLE,
                "its .%s is not %s text (see --encoding)"
                    .formatted(sidecar.getKey(), options.encoding()));
      }
    }
    // An archive can hold two files of one name, and neither may be lost.
    String name = picture.name() + (picture.occurrence() == 1 ? "" : "~" + picture.occurrence());
    Values values = columns.values(texts, receiver::misfit);
    Version version = Versions.ofMember(name, picture.bytes(), values.byName().toString());
    receiver.member(new Item(file.key() + "/" + name, version, values, true), content, complete);
  }

  /**
   * An archive with GBK names may well hold captions in UTF-8, which is what editors save today.
   */
  private String text(byte[] bytes) throws CharacterCodingException {
    Optional<String> unicode = TextInput.decode(bytes);
    return unicode.isPresent()
        ? unicode.get()
        : options.encoding().newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
  }

  MemberStream open() throws IOException {
    return new MemberStream(storage, place, file.version().size(), options.encoding());
  }

  long maxBytes() {
    return options.maxFileBytes();
  }

  /** Returns nothing for a picture. Only the sidecars that become columns count as such. */
  Optional<Skipped> kindOf(String member) {
    for (String segment : member.split("/", -1)) {
      if (FileKinds.isSystemEntry(segment) || (segment.startsWith(".") && !options.hidden())) {
        return Optional.of(Skipped.HIDDEN);
      }
    }
    return Sidecars.isSidecar(member)
        ? Optional.of(Skipped.SIDECAR)
        : FileKinds.of(member)
            // No option would take it from an archive.
            .map(kind -> Skipped.OTHER);
  }

  /**
   * Reads an archive once, and hands on each picture with its name. A name that is not {@linkplain
   * #isPlainName plain} may come in another spelling than its key has.
   *
   * @throws ImgestException whose message is the bare reason
   */
  public static void forEachPicture(
      Location archive, Storage storage, BiConsumer<String, byte[]> receiver) {
    try (MemberStream members =
        new MemberStream(
            storage, archive, storage.stamp(archive).map(Version::size).orElse(0L), ISO_8859_1)) {
      for (String next = members.next(); next != null; next = members.next()) {
        if (FileKinds.of(next).isEmpty()) {
          receiver.accept(next, members.read(new RunOptions().maxFileBytes()));
        }
      }
    } catch (IOException e) {
      throw new ImgestException(ErrorCode.SOURCE_UNAVAILABLE, ImgestException.reason(e), e);
    }
  }

  /**
   * Says whether a member's name reads the same in any encoding, and is not the second of that
   * name.
   */
  public static boolean isPlainName(String name) {
    return name.matches("[ -}]*");
  }

  /**
   * Returns the content of one member, which it may have to read the whole archive for. A member
   * whose name is in another encoding is known by its hash.
   *
   * @throws ImgestException whose message is the bare reason
   */
  public static byte[] member(
      Location archive, String name, @Nullable String hash, Storage storage) {
    long size = storage.stamp(archive).map(Version::size).orElse(0L);
    // Any bytes are names in this encoding, and the plain ones read the same as in any other.
    boolean byName = hash == null || isPlainName(name);
    try (MemberStream members =
        new MemberStream(storage, archive, size, hash == null ? UTF_8 : ISO_8859_1)) {
      for (String next = members.next(); next != null; next = members.next()) {
        if (next.equals(name) || (!byName && FileKinds.of(next).isEmpty())) {
          byte[] bytes = members.read(new RunOptions().maxFileBytes());
          if (next.equals(name) || (Sha256.PREFIX + Sha256.hex(bytes)).equals(hash)) {
            return bytes;
          }
        }
      }
      throw new ImgestException(ErrorCode.SOURCE_UNAVAILABLE, "its archive no longer has it");
    } catch (IOException e) {
      throw new ImgestException(ErrorCode.SOURCE_UNAVAILABLE, ImgestException.reason(e), e);
    }
  }
}
