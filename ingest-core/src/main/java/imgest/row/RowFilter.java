package imgest.row;

import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a search may return.
 *
 * @param prefix of their paths, or empty
 * @param from the earliest capture time
 * @param before the first capture time that is too late
 */
public record RowFilter(
    String prefix, @Nullable LocalDateTime from, @Nullable LocalDateTime before) {
  public static final RowFilter ALL = new RowFilter("", null, null);

  public boolean hasDates() {
    return from != null || before != null;
  }
}
