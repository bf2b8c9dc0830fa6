package imgest.source;

import imgest.api.RunReport.Skipped;
import imgest.media.Media;
import imgest.media.Medium;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What a file's name says about it. */
public final class FileKinds {
  /** JPEG XL is here so that it is reported as unsupported, and not passed over. */
  private static final Set<String> IMAGES =
      words(
          "jpg jpeg jpe jfif jif pjpeg mpo png apng webp gif bmp dib tif tiff heic heif hif avif"
              + " jxl");

  private static final Set<String> SIDECARS = words("xmp aae thm json pp3 dop");

  /** The pictures that a folder gives only when asked. */
  private static final Set<String> RAW =
      words(
          "dng cr2 cr3 crw nef nrw arw srf sr2 raf orf rw2 raw pef srw x3f 3fr iiq rwl gpr"
              + " psd psb jp2 j2k jpf jpx j2c");

  private static final List<String> ARCHIVES = List.of(".tar", ".tar.gz", ".tgz", ".zip");

  /** Thumbnails, waste bins and the like, and the embedded store. */
  private static final Set<String> SYSTEM_FOLDERS =
      Set.of(
          "@eadir",
          "@recycle",
          "@__thumb",
          "#recycle",
          "#snapshot",
          "$recycle.bin",
          "system volume information",
          "lost+found",
          "__macosx",
          "imgest-index");

  private FileKinds() {}

  private static Set<String> words(String text) {
    return Set.of(text.split(" "));
  }

  /**
   * Returns what a file is skipped as unless a run asks for it, or nothing if it is always taken.
   */
  public static Optional<Skipped> of(String name) {
    String extension = Medium.extension(name);
    if (IMAGES.contains(extension)) {
      return Optional.empty();
    }
    Optional<Medium> medium = Media.withParts(name);
    if (medium.isPresent()) {
      return medium.get().kind();
    }
    if (isArchive(name)) {
      return Optional.of(Skipped.ARCHIVE);
    }

    if (RAW.contains(extension)) {
      return Optional.of(Skipped.RAW);
    }
    return Optional.of(SIDECARS.contains(extension) ? Skipped.SIDECAR : Skipped.OTHER);
  }

  /** Says whether a file is of a kind that is taken only when it is named or asked for. */
  public static boolean isOptional(String name) {
    return of(name).filter(kind -> kind != Skipped.OTHER && kind != Skipped.SIDECAR).isPresent();
  }

  /**
   * Says whether a file with a video's name may be TypeScript, which shares two extensions. A whole
   * transport stream is made of packets of one size.
   */
  static boolean mayBeSourceCode(String name, long size) {
    return Set.of("ts", "mts").contains(Medium.extension(name))
        && size % 188 != 0
        && size % 192 != 0;
  }

  public static boolean isArchive(String name) {
    for (String suffix : ARCHIVES) {
      if (name.regionMatches(true, name.length() - suffix.length(), suffix, 0, suffix.length())) {
        return true;
      }
    }
    return false;
  }

  /** Returns the starts of a key that have an archive's name, of which it may be a member. */
  public static List<String> archivesAbove(String key) {
    return IntStream.range(1, key.length())
        .filter(end -> key.charAt(end) == '/')
        .mapToObj(end -> key.substring(0, end))
        .filter(FileKinds::isArchive)
        .toList();
  }

  /**
   * Never worth taking. macOS writes a {@code ._} file beside each real one on a foreign volume,
   * and Office a {@code ~$} file beside each open one.
   */
  public static boolean isSystemEntry(String name) {
    return name.startsWith("._")
        || (name.startsWith("~$") && isOptional(name))
        || SYSTEM_FOLDERS.contains(name.toLowerCase(Locale.ROOT));
  }
}
