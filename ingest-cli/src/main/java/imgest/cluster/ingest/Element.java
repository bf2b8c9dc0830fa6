package imgest.cluster.ingest;

import imgest.api.MetadataColumn;
import imgest.bridge.SparkEngine;
import imgest.row.Item;
import imgest.row.Row;
import imgest.row.Values;
import imgest.row.Version;
import imgest.source.table.TablePart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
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
    /** Size, time, whether it is readable, a remark, and the label of its version. */
    FILE,
    /** The same, of a file whose members are to be read. */
    ARCHIVE,
    /** A part of a table, serialised. */
    TABLE_PART,
    /** Size and time, or nulls. */
    STORED,
    /** Nothing. */
    MISSING,
    /** The vector, a value for each metadata column, and any other values, serialised. */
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
    return of(Kind.FILE, file, remark);
  }

  static Element of(TablePart part) {
    return of(Kind.TABLE_PART, "", (Object) SerializationUtils.serialize(part));
  }

  static Element of(Kind kind, Item file, String remark) {
    return of(
        kind,
        file.key(),
        file.version().size(),
        file.version().modifiedMillis(),
        file.readable(),
        remark,
        file.version().label());
  }

  static Element of(Row row) {
    List<@Nullable Object> values = new ArrayList<>();
    values.add(row.vector());
    MetadataColumn.ALL.forEach(column -> values.add(row.metadata().get(column)));
    Values carried = row.columns().within(row.columns().schema().carried());
    if (!carried.byName().isEmpty()) {
      values.add(SerializationUtils.serialize(new LinkedHashMap<>(carried.byName())));
    }
    return of(Kind.ROW, row.key(), values.toArray());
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
    return new Item(
        key(),
        new Version((Long) value(0), (Long) value(1), (String) value(4)),
        (Boolean) value(2));
  }

  TablePart tablePart() {
    return SerializationUtils.deserialize((byte[]) value(0));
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
    if (cells[cells.length - 1] instanceof byte[] carried) {
      values.putAll(SerializationUtils.<LinkedHashMap<String, Object>>deserialize(carried));
    }
    return new Row(key(), (float[]) value(0), new Values(values));
  }

  TaskFindings findings() {
    return SerializationUtils.deserialize((byte[]) value(0));
  }
}
