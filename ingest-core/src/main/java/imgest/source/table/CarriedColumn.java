package imgest.source.table;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.row.Column;
import java.io.Serializable;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table that is stored.
 *
 * @param name as the table has it
 * @param spelling how its texts stand for values, if the stored column holds no text
 */
record CarriedColumn(String name, Column stored, Spelling spelling) implements Serializable {
  private static final Pattern LEADING_ZERO = Pattern.compile("0\\d");

  /**
   * Returns a cell's value, or null for a gap.
   *
   * @throws ImgestException with the bare reason, if the column cannot hold it
   */
  @Nullable Object read(Object cell) {
    boolean text = stored.type() == Column.Type.STRING;
    if (Cells.isGap(cell) && !(text && cell instanceof String)) {
      return null;
    }
    if (cell instanceof String code
        && stored.type().isNumber()
        && LEADING_ZERO.matcher(code).lookingAt()) {
      throw new ImgestException(
          ErrorCode.SOURCE_UNAVAILABLE,
          "its %s, \"%.40s\", would lose its leading zeros, since the store holds numbers in that column"
              .formatted(name, code));
    }
    Optional<?> value = Optional.of(cell);
    if (cell instanceof String spelt && !text) {
      Optional<Object> read = spelling.read(spelt.strip()).map(Object.class::cast);
      // A column of truth values also takes 0 and 1, and one of whole numbers true and false.
      value =
          read.or(() -> Spelling.TRUTH.read(spelt))
              .or(
                  () ->
                      Spelling.DECIMAL_POINT
                          .read(spelt)
                          .filter(number -> spelling == Spelling.TRUTH));
    }
    return value
        .flatMap(each -> Cells.convert(each, stored.type()))
        .orElseThrow(
            () ->
                new ImgestException(
                    ErrorCode.SOURCE_UNAVAILABLE,
                    "its %s%s is not %s"
                        .formatted(
                            name,
                            FileEntry.isScalar(cell)
                                ? ", \"%.40s\",".formatted(Location.OnWeb.shown(cell.toString()))
                                : "",
                            stored.type().inWords)));
  }
}
