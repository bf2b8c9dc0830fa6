package imgest.cluster.ingest;

import static java.util.Objects.requireNonNull;

import imgest.api.MetadataColumn;
import imgest.bridge.SparkEngine;
import imgest.row.Item;
import imgest.row.Row;
import imgest.row.Values;
import imgest.row.Version;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;

/** An element of a dataset. It crosses to Spark as an array, whose first value is a key. */
@SuppressWarnings("ArrayRecordComponent")
record Element(Object[] cells) {
  /** Each says what follows the key. */
  enum Kind {
    /** Nothing. The key is a location on the executors. */
    FOLDER,
    /** Size, time, whether it is readable, and a remark. */
    FILE,
    /** Size and time, or nulls. */
    STORED,
    /** Nothing. */
    MISSING,
    /** The vector, and a value for each metadata column. */
    ROW,
    /** A task's findings, serialised. */
    FINDINGS
  }

  /** The remark on a listed file that lies under no root. */
  static final String NAMED = "named";

  static Element of(Kind kind, String key, @Nullable Object... values) {
    return new Element(Stream.concat(Stream.of(kind.name(), 0, key), Stream.of(values)).toArray());
  }

  static Element of(Item file, String remark) {
    return of(
        Kind.FILE,
        file.key(),
        file.version().size(),
        file.version().modifiedMillis(),
        file.readable(),
        remark);
  }

  static Element of(Row row) {
    return of(
        Kind.ROW,
        row.key(),
        Stream.concat(Stream.of(row.vector()), MetadataColumn.ALL.stream().map(row.metadata()::get))
            .toArray());
  }

  static Element of(TaskFindings findings) {
    return of(Kind.FINDINGS, "", (Object) SerializationUtils.serialize(findings));
  }

  Kind kind() {
    return Kind.valueOf((String) cells[SparkEngine.KIND]);
  }

  String key() {
    return (String) cells[SparkEngine.VALUES];
  }

  private Object value(int index) {
    return cells[SparkEngine.VALUES + 1 + index];
  }

  Element in(int partition) {
    Object[] moved = cells.clone();
    moved[SparkEngine.PARTITION] = partition;
    return new Element(moved);
  }

  @Nullable Version version() {
    return value(0) instanceof Long size && value(1) instanceof Long time
        ? new Version(size, time)
        : null;
  }

  Item item() {
    return new Item(key(), requireNonNull(version()), (Boolean) value(2));
  }

  String remark() {
    return (String) value(3);
  }

  Row row() {
    Map<String, Object> values = new HashMap<>();
    for (MetadataColumn column : MetadataColumn.ALL) {
      values.compute(
          column.columnName(), (name, none) -> value(1 + MetadataColumn.ALL.indexOf(column)));
    }
    return new Row(key(), (float[]) value(0), new Values(values));
  }

  TaskFindings findings() {
    return SerializationUtils.deserialize((byte[]) value(0));
  }
}
