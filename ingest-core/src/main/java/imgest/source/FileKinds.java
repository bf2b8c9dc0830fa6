package imgest.source;

import imgest.api.RunReport.Skipped;
import imgest.media.Media;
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

  private static final Set<String> VIDEOS =
      words("mp4 m4v mov avi mkv webm wmv flv mpg mpeg mts m2ts 3gp rmvb lrv insv");
  private static final Set<String> SIDECARS = words("xmp aae thm json pp3 dop");
  private static final Set<String> RAW =
      words("dng cr2 cr3 crw nef nrw arw srf sr2 raf orf rw2 raw pef srw x3f 3fr iiq rwl gpr");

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

  /** Returns nothing for the name of an image, or of an item that another medium takes. */
  public static Optional<Skipped> of(String name) {
    int dot = name.lastIndexOf('.');
    String extension = dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
    if (IMAGES.contains(extension) || Media.hasParts(name)) {
      return Optional.empty();
    }
    if (isArchive(name)) {
      return Optional.of(Skipped.ARCHIVE);
    }
    if (VIDEOS.contains(extension)) {
      return Optional.of(Skipped.VIDEO);
    }
    if (RAW.contains(extension)) {
      return Optional.of(Skipped.RAW);
    }
    return Optional.of(SIDECARS.contains(extension) ? Skipped.SIDECAR : Skipped.OTHER);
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
   * Never worth taking. macOS writes a {@code ._} file beside each real one on a foreign volume.
   */
  public static boolean isSystemEntry(String name) {
    return name.startsWith("._") || SYSTEM_FOLDERS.contains(name.toLowerCase(Locale.ROOT));
  }
}
