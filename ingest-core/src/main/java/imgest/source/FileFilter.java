package imgest.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunReport.Skipped;
import imgest.api.Shard;
import imgest.media.document.LibreOffice;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Decides which of the files under a root belong to a run. */
public final class FileFilter {
  private static final int SNIFFED_BYTES = 64;

  private final List<Glob> include;
  private final List<Glob> exclude;
  private final Shard shard;
  private final boolean hidden;
  private final boolean allFiles;
  private final Predicate<byte[]> startsAnImage;
  private final Set<Skipped> askedFor = EnumSet.noneOf(Skipped.class);
  private final Set<String> named;
  private final boolean readsOffice;

  /** The predicate judges a file's first bytes, when its name does not decide. */
  public FileFilter(RunOptions options, Predicate<byte[]> startsAnImage) {
    this(options, startsAnImage, Set.of());
  }

  /**
   * The same for a run that names some files, which it takes whatever kinds its options ask for.
   */
  FileFilter(RunOptions options, Predicate<byte[]> startsAnImage, Set<String> named) {
    this.named = named;
    Stream.of(Skipped.values()).filter(options::takes).forEach(askedFor::add);
    this.readsOffice =
        (askedFor.contains(Skipped.OFFICE) || !named.isEmpty())
            && LibreOffice.find(options).isPresent();
    this.include =
        options.include().stream().map(glob -> new Glob(glob, options.workingFolder())).toList();
    this.exclude =
        options.exclude().stream().map(glob -> new Glob(glob, options.workingFolder())).toList();
    this.shard = options.shard();
    this.hidden = options.hidden();
    this.allFiles = options.allFiles();
    this.startsAnImage = startsAnImage;
  }

  /** Throws if the pattern cannot be read. */
  public static void requireGlob(String pattern) {
    new Glob(pattern, Path.of("").toAbsolutePath());
  }

  public static boolean hasImageName(Path file) {
    return FileKinds.of(file.toString()).isEmpty();
  }

  /** Says whether to leave out a folder below the root, with all that is in it. */
  boolean prunes(Path root, Path folder) {
    return isHidden(folder.getFileName())
        || exclude.stream().anyMatch(glob -> glob.matches(root, folder));
  }

  /** Says whether --include takes, under this name of a folder, all that it would under another. */
  boolean includesAsMuch(Path root, Path name, Folder other) {
    return include.stream().anyMatch(glob -> glob.matches(root, name))
        || include.stream()
            .allMatch(
                glob ->
                    !glob.matches(other.root(), other.path())
                        && glob.startsMatched(root, name)
                            .containsAll(glob.startsMatched(other.root(), other.path())));
  }

  /** Says whether this folder, or one between it and the root, is hidden. */
  boolean hides(Path root, Path folder) {
    for (Path name : root.relativize(folder)) {
      if (isHidden(name)) {
        return true;
      }
    }
    return false;
  }

  /** Returns why a file whose folders pass is left out, judging by its path alone. */
  Optional<Skipped> skipsListed(Path root, Path file, String key) {
    return isHidden(file.getFileName()) ? Optional.of(Skipped.HIDDEN) : skips(root, file, key);
  }

  /** The same for a file that the user named. Such a file may well be under a hidden folder. */
  Optional<Skipped> skipsNamed(Path file, String key) {
    for (Path name : file) {
      if (FileKinds.isSystemEntry(name.toString())) {
        return Optional.of(Skipped.HIDDEN);
      }
    }
    Path here = Path.of("").toAbsolutePath();
    return skips(file.startsWith(here) ? here : requireNonNull(file.getRoot()), file, key);
  }

  private Optional<Skipped> skips(Path root, Path file, String key) {
    Optional<Skipped> kind =
        FileKinds.of(key)
            .filter(found -> !(allFiles && found == Skipped.OTHER))
            .filter(found -> !takes(found, key));
    return kind.isPresent() || selects(root, file, key) ? kind : Optional.of(Skipped.FILTERED);
  }

  private boolean takes(Skipped kind, String key) {
    return (askedFor.contains(kind) || named.contains(key))
        && (kind != Skipped.OFFICE || readsOffice);
  }

  /** A URL need not end in a picture's extension. Patterns see its host and path. */
  boolean takesUrl(String url) {
    if (include.isEmpty() && exclude.isEmpty()) {
      return inShard(shard, url);
    }
    Path path =
        FileNames.typed(
            "/" + Location.OnWeb.shown(url).replaceAll("^\\w+://|\\?.*|\\p{Cntrl}", ""));
    return selects(requireNonNull(path.getRoot()), path, url);
  }

  private boolean selects(Path root, Path file, String key) {
    return inShard(shard, key)
        && (exclude.isEmpty() || exclude.stream().noneMatch(glob -> glob.matches(root, file)))
        && (include.isEmpty() || include.stream().anyMatch(glob -> glob.matches(root, file)));
  }

  /** Looks into a file that its path has let through. One that cannot be read is reported later. */
  boolean mayHoldAnImage(Path file, String key, long size) {
    return mayHoldAnImage(
        key,
        size,
        bytes -> {
          try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(bytes);
          }
        });
  }

  interface Start {
    byte[] read(int bytes) throws IOException;
  }

  boolean mayHoldAnImage(String key, long size, Start start) {
    try {
      if (FileKinds.mayBeSourceCode(key, size)) {
        // The headers of a transport stream's packets have control bytes, and text has none.
        return new String(start.read(1024), ISO_8859_1).chars().anyMatch(c -> c < '\t');
      }
      return !allFiles
          || FileKinds.of(key).isEmpty()
          || FileKinds.isOptional(key)
          || startsAnImage.test(start.read(SNIFFED_BYTES));
    } catch (IOException e) {
      return true;
    }
  }

  private boolean isHidden(Path name) {
    String text = name.toString();
    return (!hidden && text.startsWith(".")) || FileKinds.isSystemEntry(text);
  }

  /** Workers of different releases split one volume, so this function must never change. */
  public static boolean inShard(Shard shard, String key) {
    if (shard.count() == 1) {
      return true;
    }
    CRC32 hash = new CRC32();
    hash.update(key.getBytes(UTF_8));
    return hash.getValue() % shard.count() == shard.index();
  }
}
