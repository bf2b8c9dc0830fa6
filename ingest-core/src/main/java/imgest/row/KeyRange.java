package imgest.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys from one on, up to but not including another. Every store sorts keys by their UTF-8
 * bytes.
 *
 * @param before null if the range has no end
 */
public record KeyRange(String from, @Nullable String before) implements Filter {
  public static final KeyRange ALL = new KeyRange("", null);
  public static final Comparator<String> ORDER =
      Comparator.comparing(key -> key.getBytes(UTF_8), Arrays::compareUnsigned);

  public static KeyRange startingWith(String prefix) {
    return new KeyRange(prefix, above(prefix));
  }

  /** Returns the least text above all that start with the prefix, or null if there is none. */
  private static @Nullable String above(String prefix) {
    if (prefix.isEmpty()) {
      return null;
    }
    int last = prefix.codePointBefore(prefix.length());
    String head = prefix.substring(0, prefix.length() - Character.charCount(last));
    if (last == Character.MAX_CODE_POINT) {
      return above(head);
    }
    // UTF-8 bytes sort as code points do.
    int next = last + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : last + 1;
    return head + Character.toString(next);
  }

  @Override
  public boolean passes(Row row) {
    return ORDER.compare(from, row.key()) <= 0
        && (before == null || ORDER.compare(row.key(), before) < 0);
  }

  @Override
  public Stream<Column> columns() {
    return equals(ALL) ? Stream.empty() : Stream.of(Column.KEY);
  }

  /** Returns the filter of all other keys. */
  public Filter outside() {
    return before == null
        ? new KeyRange("", from)
        : Filter.anyOf(List.of(new KeyRange("", from), new KeyRange(before, null)));
  }

  /** Returns the keys that both ranges hold, if there are any. */
  public Optional<KeyRange> overlap(KeyRange other) {
    String start = Collections.max(List.of(from, other.from), ORDER);
    String end = Stream.of(before, other.before).filter(Objects::nonNull).min(ORDER).orElse(null);
    return end == null || ORDER.compare(start, end) < 0
        ? Optional.of(new KeyRange(start, end))
        : Optional.empty();
  }
}
