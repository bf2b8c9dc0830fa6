package imgest.transfer;

import imgest.api.Cursor;
import imgest.row.Row;
import imgest.row.Schema;
import java.util.List;

/** Rows that already have their vectors: those of a store, or of a file. */
interface RowSource {
  /** Names the source, without secrets. */
  String name();

  /** Returns the columns that its rows may have. */
  Schema schema();

  /** Names the columns that it has besides, whose types a row cannot carry. */
  List<String> unreadableColumns();

  long count();

  /** Reads the rows from the start. Those of one item come one after the other. */
  Cursor<Row> rows();

  /** Returns an item's rows, one for each key, with all that is known of them. */
  default List<Row> completed(List<Row> item) {
    return item;
  }
}
