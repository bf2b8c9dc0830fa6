package imgest.source.table;

import java.io.Serializable;

/** The rows of a file from one up to another, counted from 0. */
record RowRange(long first, long end) implements Serializable {
  static final RowRange ALL = new RowRange(0, Long.MAX_VALUE);
}
