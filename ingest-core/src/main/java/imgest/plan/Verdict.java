package imgest.plan;

import static java.util.Objects.requireNonNullElse;

import imgest.api.RunOptions;
import imgest.row.Item;
import imgest.row.Version;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides from a row's size and time whether its file needs work. */
public final class Verdict {
  /** Stands for a row that cannot be shown to match any file. */
  private static final Version UNKNOWN = new Version(-1, 0);

  /** Stands for a path with several rows, which writing it again repairs. */
  private static final Version DOUBLED = new Version(-2, 0);

  private Verdict() {}

  /** Adds a row to those that files will be compared with. */
  public static void note(Map<String, Version> rows, String path, @Nullable Version stamp) {
    rows.merge(path, requireNonNullElse(stamp, UNKNOWN), (first, second) -> DOUBLED);
  }

  /** Taking away the permission to read leaves size and time as they were. */
  public static boolean isCurrent(@Nullable Version stored, Item file, RunOptions options) {
    return stored != null
        && !options.reembed()
        && !stored.equals(DOUBLED)
        && (options.skipExisting() || (stored.equals(file.stamp()) && file.readable()));
  }

  /** Says why a file is not current. */
  public static String reason(@Nullable Version stored, Item file, RunOptions options) {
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
