package imgest.source.table;

import imgest.row.Schema;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the columns of a run's tables are for.
 *
 * @param id null if rows are keyed by where their pictures are
 */
public record TableLayout(String image, @Nullable String id, List<CarriedColumn> carried)
    implements Serializable {
  /** Returns the columns that a run over these tables sets. */
  public Schema schema() {
    return new Schema(carried.stream().map(CarriedColumn::stored).toList()).with(Schema.OF_ITEM);
  }
}
