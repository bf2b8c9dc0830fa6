package imgest.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a list of paths and URLs, as {@code find}, an editor, a spreadsheet or PowerShell saves it.
 */
public final class PathList {
  private static final int MAX_BYTES = 1 << 30;
  private static final String NOT_TEXT =
      "it is not UTF-8 text. Save it as UTF-8, with one path a line";
  private static final Pattern UNESCAPED = Pattern.compile("[^\\w/:.%-]+|%(?!\\p{XDigit}{2})");

  private final String name;
  private final @Nullable Path listFolder;
  private final Path home;
  private final FileCalls calls;

  /** Whether the file system may be asked what an entry means. */
  private final boolean looks;

  /** A relative path is looked for in the working folder, and then in the list's, if it has one. */
  public PathList(String name, @Nullable Path listFolder, Path home, FileCalls calls) {
    this(name, listFolder, home, calls, true);
  }

  private PathList(
      String name, @Nullable Path listFolder, Path home, FileCalls calls, boolean looks) {
    this.calls = calls;
    this.looks = looks;
    this.name = name;
    this.listFolder = listFolder;
    this.home = home;
  }

  /** A pipe gets no deadline, since the program that fills it may be silent for long. */
  public List<Location> read(Path file) {
    try {
      if (calls.attributes(file).isOther()) {
        try (InputStream in = Files.newInputStream(file)) {
          return read(in);
        }
      }
      return entries(
          calls.call(
              file,
              progress -> {
                try (InputStream in = progress.open(file)) {
                  return content(in);
                }
              }));
    } catch (IOException e) {
      throw unusable(ImgestException.reason(e) + ". Check the path");
    }
  }

  public List<Location> read(InputStream in) {
    return entries(content(in));
  }

  private List<Location> entries(byte[] content) {
    // One char a byte, since find prints each name as it is on disk, whether it is text or not.
    String bytes = new String(content, ISO_8859_1);
    // In a list from find -print0, every other character is part of a name.
    boolean exact = bytes.indexOf('\0') >= 0;
    List<String> entries =
        (exact ? Stream.of(bytes.split("\0", -1)) : bytes.lines())
            .filter(entry -> !entry.isBlank())
            .toList();
    // An entry whose look blocks is taken as it is written, and fails when it is read.
    PathList blind = new PathList(name, null, home, calls, false);
    return calls
        .each(
            entries,
            entry -> entry(entry.getBytes(ISO_8859_1), exact),
            (entry, error) -> blind.entry(entry.getBytes(ISO_8859_1), exact))
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /** Returns UTF-16 as UTF-8, and anything else as it is. */
  private byte[] content(InputStream in) {
    try {
      BOMInputStream marked =
          BOMInputStream.builder()
              .setInputStream(in)
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
              .get();
      Charset charset = marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : UTF_8;
      byte[] bytes = marked.readNBytes(MAX_BYTES);
      if (marked.read() >= 0) {
        throw unusable("it is over the limit of 1 GiB. Split it");
      }
      return charset.equals(UTF_8) ? bytes : decode(bytes, charset).getBytes(UTF_8);
    } catch (CharacterCodingException e) {
      throw unusable(NOT_TEXT);
    } catch (IOException e) {
      throw unusable(ImgestException.reason(e) + ". Check the path");
    }
  }

  private static String decode(byte[] bytes, Charset charset) throws CharacterCodingException {
    return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
  }

  private Optional<Location> entry(byte[] bytes, boolean exact) {
    try {
      String text = decode(bytes, UTF_8);
      return exact ? Optional.of(location(text)) : line(text);
    } catch (CharacterCodingException e) {
      // Unless a file has this very name, the list was saved in another encoding.
      return Optional.of(Location.of(existing(bytes).orElseThrow(() -> unusable(NOT_TEXT))));
    }
  }

  private Optional<Path> existing(byte[] bytes) {
    try {
      Path path = FileNames.ofBytes(bytes);
      return Stream.concat(Stream.of(Path.of("")), Stream.ofNullable(listFolder))
          .map(folder -> folder.resolve(path))
          .filter(file -> !looks || Files.exists(file, LinkOption.NOFOLLOW_LINKS))
          .findFirst();
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  /** A line is taken as it is if there is such a file, and otherwise as people write one. */
  private Optional<Location> line(String line) {
    String bare = line.replaceAll("^[\\s\\p{Z}\\uFEFF]+|[\\s\\p{Z}]+$", "");
    if (bare.matches("\".*\"")) {
      bare = bare.substring(1, bare.length() - 1).replace("\"\"", "\"");
    } else if (bare.matches("'.*'")) {
      bare = bare.substring(1, bare.length() - 1);
    }
    boolean comment = bare.isEmpty() || bare.startsWith("#");
    if ((comment || !bare.equals(line)) && exists(line)) {
      return Optional.of(location(line));
    }
    return comment ? Optional.empty() : Optional.of(location(bare));
  }

  private Location location(String entry) {
    return Locations.isAddress(entry) ? Location.parse(entry) : Location.of(locate(entry));
  }

  private boolean exists(String entry) {
    try {
      return looks && !Locations.isAddress(entry.strip()) && Files.exists(locate(entry));
    } catch (ImgestException e) {
      return false;
    }
  }

  private Path locate(String entry) {
    try {
      if (entry.startsWith("file:/")) {
        return Path.of(uri(entry));
      }
      if (new File(entry).isAbsolute()) {
        return FileNames.typed(entry);
      }
      if (entry.startsWith("~/")) {
        return below(home, entry.substring(2));
      }
      Path here = below(Path.of(""), entry);
      return listFolder != null && Files.notExists(here) && Files.exists(below(listFolder, entry))
          ? below(listFolder, entry)
          : here;
    } catch (IllegalArgumentException e) {
      throw unusable("\"%s\" is not a path. Write one path a line".formatted(entry));
    }
  }

  /** Browsers and file managers leave spaces, brackets and Chinese unescaped. */
  public static URI uri(String entry) {
    return URI.create(
        UNESCAPED
            .matcher(entry.replaceFirst("^file://localhost/", "file:///"))
            .replaceAll(
                found -> HexFormat.of().withPrefix("%").formatHex(found.group().getBytes(UTF_8))));
  }

  private static Path below(Path folder, String relative) {
    return FileNames.path(PathMap.prefix(folder) + relative.replaceAll("//+", "/"));
  }

  private ImgestException unusable(String causeAndRemedy) {
    return new ImgestException(
        ErrorCode.INVALID_ARGUMENT, "Cannot read the list " + name + ": " + causeAndRemedy + ".");
  }
}
