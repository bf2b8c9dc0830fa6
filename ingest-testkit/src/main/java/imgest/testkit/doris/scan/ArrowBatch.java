package imgest.testkit.doris.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Writes rows as an Arrow stream of one batch, in the types that a backend chooses. */
final class ArrowBatch {
  /** A scan has no session, so the backend uses its built-in zone, whatever the cluster's is. */
  private static final ZoneId ZONE = ZoneOffset.ofHours(8);

  private ArrowBatch() {}

  static byte[] of(List<Column> columns, List<Row> rows) throws IOException {
    Schema schema = new Schema(columns.stream().map(each -> field(each, true)).toList());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (BufferAllocator memory = new RootAllocator();
        VectorSchemaRoot root = VectorSchemaRoot.create(schema, memory);
        ArrowStreamWriter writer = new ArrowStreamWriter(root, null, bytes)) {
      for (int column = 0; column < columns.size(); column++) {
        for (int row = 0; row < rows.size(); row++) {
          set(root.getVector(column), row, rows.get(row).get(column), columns.get(column).type());
        }
      }
      root.setRowCount(rows.size());
      writer.writeBatch();
    }
    return bytes.toByteArray();
  }

  private static Field field(Column column, boolean nullable) {
    ColumnType type = column.type();
    List<Field> children = type.members().stream().map(each -> field(each, true)).toList();
    if (type.base() == ColumnType.Base.MAP) {
      List<Field> pair = List.of(field(type.members().get(0), false), children.get(1));
      children =
          List.of(new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), pair));
    }
    return new Field(column.name(), new FieldType(nullable, arrowType(type), null), children);
  }

  private static ArrowType arrowType(ColumnType type) {
    return switch (type.base()) {
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case TINYINT -> new ArrowType.Int(8, true);
      case SMALLINT -> new ArrowType.Int(16, true);
      case INT -> new ArrowType.Int(32, true);
      case BIGINT -> new ArrowType.Int(64, true);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL -> new ArrowType.Decimal(type.size(), type.scale(), 128);
      case LARGEINT, CHAR, VARCHAR, STRING, JSON -> ArrowType.Utf8.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case DATETIME -> new ArrowType.Timestamp(unit(type), ZONE.getId());
      case FLOAT_ARRAY, DOUBLE_ARRAY, ARRAY -> ArrowType.List.INSTANCE;
      case MAP -> new ArrowType.Map(false);
      case STRUCT -> ArrowType.Struct.INSTANCE;
    };
  }

  private static TimeUnit unit(ColumnType time) {
    if (time.size() == 0) {
      return TimeUnit.SECOND;
    }
    return time.size() <= 3 ? TimeUnit.MILLISECOND : TimeUnit.MICROSECOND;
  }

  /** A slot that is never set reads as NULL. */
  private static void set(FieldVector vector, int slot, @Nullable Object value, ColumnType type) {
    if (value == null) {
      return;
    }
    switch (type.base()) {
      case BOOLEAN -> ((BitVector) vector).setSafe(slot, (Boolean) value ? 1 : 0);
      case TINYINT, SMALLINT, INT, BIGINT ->
          ((BaseIntVector) vector).setWithPossibleTruncate(slot, ((Number) value).longValue());
      case FLOAT, DOUBLE ->
          ((FloatingPointVector) vector)
              .setSafeWithPossibleTruncate(slot, ((Number) value).doubleValue());
      case DECIMAL -> ((DecimalVector) vector).setSafe(slot, (BigDecimal) value);
      case LARGEINT, CHAR, VARCHAR, STRING, JSON ->
          ((VarCharVector) vector).setSafe(slot, value.toString().getBytes(UTF_8));
      case DATE -> ((DateDayVector) vector).setSafe(slot, (int) ((LocalDate) value).toEpochDay());
      case DATETIME ->
          ((TimeStampVector) vector).setSafe(slot, sinceEpoch((LocalDateTime) value, unit(type)));
      case FLOAT_ARRAY, DOUBLE_ARRAY, ARRAY ->
          setList((ListVector) vector, slot, boxed(value), type);
      case MAP -> setMap((ListVector) vector, slot, (Map<?, ?>) value, type);
      case STRUCT ->
          setStruct((StructVector) vector, slot, ((Map<?, ?>) value).values().toArray(), type);
    }
  }

  private static void setList(ListVector list, int slot, List<?> elements, ColumnType type) {
    int next = list.startNewValue(slot);
    for (Object element : elements) {
      set(list.getDataVector(), next++, element, type.member(0));
    }
    list.endValue(slot, elements.size());
  }

  private static void setMap(ListVector map, int slot, Map<?, ?> entries, ColumnType type) {
    int next = map.startNewValue(slot);
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      if (entry.getKey() == null) {
        throw DorisException.unsupported("scanning a map with a NULL key, which Arrow forbids");
      }
      @Nullable Object[] pair = {entry.getKey(), entry.getValue()};
      setStruct((StructVector) map.getDataVector(), next++, pair, type);
    }
    map.endValue(slot, entries.size());
  }

  private static void setStruct(
      StructVector struct, int slot, @Nullable Object[] values, ColumnType type) {
    struct.setIndexDefined(slot);
    List<FieldVector> children = struct.getChildrenFromFields();
    for (int i = 0; i < values.length; i++) {
      set(children.get(i), slot, values[i], type.member(i));
    }
  }

  private static List<?> boxed(Object array) {
    if (array instanceof float[] singles) {
      return IntStream.range(0, singles.length).mapToObj(i -> singles[i]).toList();
    }
    return array instanceof double[] doubles
        ? Arrays.stream(doubles).boxed().toList()
        : (List<?>) array;
  }

  private static long sinceEpoch(LocalDateTime time, TimeUnit unit) {
    Instant instant = time.atZone(ZONE).toInstant();
    return switch (unit) {
      case SECOND -> instant.getEpochSecond();
      case MILLISECOND -> instant.toEpochMilli();
      default -> instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    };
  }
}
