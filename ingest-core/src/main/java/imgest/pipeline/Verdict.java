package imgest.pipeline;

import static java.util.Objects.requireNonNullElse;

import imgest.api.FileStamp;
import imgest.api.RunOptions;
import imgest.api.SourceFile;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides from a row's size and time whether its file needs work. */
public final class Verdict {
  /** Stands for a row that cannot be shown to match any file. */
  private static final FileStamp UNKNOWN = new FileStamp(-1, 0);

  /** Stands for a path with several rows, which writing it again repairs. */
  private static final FileStamp DOUBLED = new FileStamp(-2, 0);

  private Verdict() {}

  /** Adds a row to those that files will be compared with. */
  public static void note(Map<String, FileStamp> rows, String path, @Nullable FileStamp stamp) {
    rows.merge(path, requireNonNullElse(stamp, UNKNOWN), (first, second) -> DOUBLED);
  }

  /** Taking away the permission to read leaves size and time as they were. */
  public static boolean isCurrent(@Nullable FileStamp stored, SourceFile file, RunOptions options) {
    return stored != null
        && !options.reembed()
        && !stored.equals(DOUBLED)
        && (options.skipExisting() || (stored.equals(file.stamp()) && file.readable()));
  }

  /** Says why a file is not current. */
  public static String reason(@Nullable FileStamp stored, SourceFile file, RunOptions options) {
    if (stored == null) {
      return "new";
    }
    if (stored.equals(UNKNOWN)) {
      return "unverified";
    }
    if (!stored.equals(file.stamp())) {
      return "changed";
    }
    return options.reembed() ? "reembed" : "unreadable";
  }
}
