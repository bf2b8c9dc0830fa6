package imgest.export;

import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import imgest.api.MetadataColumn;
import imgest.row.Column;
import imgest.row.Schema;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** The table's columns as Parquet types: the path, the vector, then the nullable metadata. */
final class ParquetSchema {
  private ParquetSchema() {}

  static MessageType of(Schema columns, boolean keyed) {
    List<Type> fields = new ArrayList<>();
    if (keyed) {
      fields.add(Types.required(BINARY).as(stringType()).named(MetadataColumn.KEY));
      fields.add(Types.requiredList().requiredElement(FLOAT).named(MetadataColumn.VECTOR));
    }
    for (Column column : columns.columns()) {
      var type =
          switch (column.type()) {
            case LONG -> Types.optional(INT64);
            case INT -> Types.optional(INT32);
            case DOUBLE -> Types.optional(DOUBLE);
            case BOOLEAN -> Types.optional(BOOLEAN);
            case DECIMAL ->
                Types.optional(BINARY)
                    .as(
                        LogicalTypeAnnotation.decimalType(
                            Column.DECIMAL_SCALE, Column.DECIMAL_DIGITS));
            case DATE -> Types.optional(INT32).as(LogicalTypeAnnotation.dateType());
            case STRING -> Types.optional(BINARY).as(stringType());
            case DATETIME ->
                Types.optional(INT64)
                    .as(timestampType(/* isAdjustedToUTC= */ false, TimeUnit.MICROS));
          };
      fields.add(type.named(column.name()));
    }
    return new MessageType("row", fields);
  }
}
