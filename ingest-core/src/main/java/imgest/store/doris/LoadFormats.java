package imgest.store.doris;

import imgest.api.DorisOptions.LoadFormat;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.row.Row;
import java.util.List;
import java.util.Optional;

/** Chooses between Arrow and JSON for the loads into one table. */
final class LoadFormats {
  private final Table table;
  private final boolean forced;
  private final Listener listener;
  private boolean arrow;

  LoadFormats(Table table, LoadFormat wanted, Listener listener) {
    this.table = table;
    this.listener = listener;
    this.forced = wanted == LoadFormat.ARROW;
    this.arrow = forced || (wanted == LoadFormat.AUTO && ArrowRows.isKnownToBeSafe(table));
    Optional<String> obstacle = ArrowRows.obstacle(table);
    if (forced && obstacle.isPresent()) {
      throw new ImgestException(
          ErrorCode.STORE_REFUSED,
          "Cannot load Arrow into %s: %s, which Doris would misread. Leave --load-format out."
              .formatted(table.address().name(), obstacle.get()));
    }
  }

  LoadBody forRows(List<Row> rows) {
    return arrow && rows.stream().allMatch(ArrowRows::carries)
        ? new ArrowRows(table)
        : JsonLines.ofRows(table);
  }

  /** Returns JSON, for this batch and all later ones, if imgest itself chose Arrow for it. */
  Optional<LoadBody> insteadOf(LoadBody failed, String why) {
    if (forced || !(failed instanceof ArrowRows)) {
      return Optional.empty();
    }
    arrow = false;
    listener.notice("Loading JSON instead of Arrow from here on, since " + why);
    return Optional.of(JsonLines.ofRows(table));
  }
}
