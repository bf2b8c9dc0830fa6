package imgest.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.row.Row;
import java.util.List;
import java.util.Optional;

/** The checks that every store makes before it takes a row. */
public final class RowChecks {
  private RowChecks() {}

  public static Optional<String> tooLong(String what, String text, int maxBytes) {
    int bytes = text.getBytes(UTF_8).length;
    return bytes <= maxBytes
        ? Optional.empty()
        : Optional.of(
            "its %s is %s bytes in UTF-8, and the store holds %s".formatted(what, bytes, maxBytes));
  }

  public static void requireAcceptable(RowSink sink, String item, List<Row> rows) {
    if (ItemRows.distinct(rows).size() < rows.size()) {
      throw new IllegalArgumentException("Cannot store " + item + ": two of its rows have one key");
    }
    for (Row row : rows) {
      Optional<String> refusal =
          row.item().equals(item) ? sink.refusal(row) : Optional.of("it is not a row of " + item);
      if (refusal.isPresent()) {
        throw new IllegalArgumentException("Cannot store " + row.key() + ": " + refusal.get());
      }
    }
  }
}
