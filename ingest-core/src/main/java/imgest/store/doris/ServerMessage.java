package imgest.store.doris;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.io.ForeignMessage;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Sorts what Doris says when it refuses. It sends no flag for a fault that will pass, and wraps
 * both kinds in the same prefixes and codes, so only the inner text tells.
 */
final class ServerMessage {
  private static final int MAX_LENGTH = 600;
  private static final Pattern TOO_MANY_VERSIONS =
      Pattern.compile(
          "\\bE?-?235]|(?<![\\w/])-235\\b|TOO_MANY_VERSION|version count: \\d+, exceed limit");
  private static final Pattern TOO_MANY_SEGMENTS =
      Pattern.compile("\\bE-238\\b|(?<![\\w/])-238\\b|(?i)too many segments");
  private static final Pattern OUT_OF_MEMORY =
      Pattern.compile("MEM_LIMIT_EXCEEDED|MEM_ALLOC_FAILED|Allocator sys memory check failed");
  private static final Pattern BACKENDS_NOT_READY =
      Pattern.compile("(?i)Failed to find enough backend|available backend num is 0");
  private static final Pattern PASSING =
      Pattern.compile(
          "(?i)current running txns|\\btime ?out\\b|timed out|no backend|no available backend|not"
              + " alive|no (?:alive|live) backend|connection (?:refused|reset)|THRIFT_RPC_ERROR|not"
              + " master|not ready|receive body don't equal|sender is gone|alive replica num");
  private static final Pattern ABOUT_ARROW =
      Pattern.compile(
          "(?i)\\barrow\\b|Column name mismatch|failed to (?:open stream reader|read batch)");
  private static final Pattern PERMANENT =
      Pattern.compile("(?i)DATA_QUALITY_ERROR|INVALID_ARGUMENT|syntax error|denied");

  private ServerMessage() {}

  /** Loads have outrun compaction, which takes a while to catch up. */
  static boolean isTooManyVersions(String message) {
    return TOO_MANY_VERSIONS.matcher(message).find();
  }

  /** The same batch would fail again, but its halves may not. */
  static boolean isTooBig(String message) {
    return TOO_MANY_SEGMENTS.matcher(message).find();
  }

  static boolean isOutOfMemory(String message) {
    return OUT_OF_MEMORY.matcher(message).find();
  }

  static boolean isAboutArrow(String message) {
    return ABOUT_ARROW.matcher(message).find();
  }

  static boolean isPassing(String message) {
    return !PERMANENT.matcher(message).find()
        && (isTooManyVersions(message)
            || isOutOfMemory(message)
            || BACKENDS_NOT_READY.matcher(message).find()
            || PASSING.matcher(message).find());
  }

  /**
   * Returns the reason's first line, without the code that every error has or the BE's stack trace.
   */
  static String tidy(String message) {
    String bare =
        ForeignMessage.headline(message.replaceAll("(?:[a-z]+\\.)+\\w+Exception: ", ""))
            .replaceFirst("[.\\s]+$", "");
    if (bare.isEmpty()) {
      return "no reason given";
    }
    return bare.length() > MAX_LENGTH ? bare.substring(0, MAX_LENGTH) + "..." : bare;
  }

  static ImgestException failure(String action, String message) {
    return failure(action, message, "");
  }

  static ImgestException failure(String action, String message, String details) {
    return new ImgestException(
        isPassing(message) ? ErrorCode.STORE_UNAVAILABLE : ErrorCode.STORE_REFUSED,
        "Cannot %s: Doris says \"%s\". %s%s".formatted(action, message, remedy(message), details));
  }

  private static String remedy(String message) {
    if (message.toLowerCase(Locale.ROOT).contains("denied")) {
      return "Check the password, and that the user has SELECT_PRIV, LOAD_PRIV and, for a new"
          + " table, CREATE_PRIV.";
    }
    if (message.contains("unmentioned column")) {
      return "imgest has no value for that column in a new row: make it nullable, give it a"
          + " default, or insert the rows first.";
    }
    if (isTooManyVersions(message)) {
      return "Loads are outrunning compaction: wait, or send fewer and larger ones with"
          + " --load-age.";
    }
    if (isOutOfMemory(message)) {
      return "The BE is short of memory: give it more, or raise its mem_limit. Before Doris 4.1.2,"
          + " each load of any size reserves gigabytes for the ANN index of each bucket:"
          + " upgrade, lower ann_index_build_chunk_size in be.conf, or use a new table with"
          + " fewer --buckets or a smaller --dim.";
    }
    if (BACKENDS_NOT_READY.matcher(message).find()) {
      return "A new cluster needs a minute to start. If this stays so, check in SHOW BACKENDS that"
          + " the BEs are alive, have free disk space, and are on different hosts.";
    }
    return isPassing(message)
        ? "This should pass: run again, and only the rest is done."
        : "Check the table and the cluster for that cause.";
  }
}
