package imgest.store;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.api.StoreInfo;
import imgest.api.VectorSpace;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What a store says about itself when it is created.
 *
 * @param dimension the store's width, which may be above the model's
 */
public record StoreRecord(int dimension, VectorSpace space) {
  /** The format version of Doris and Iceberg tables. */
  private static final int TABLE_FORMAT = 1;

  /** Describes a table with the standard columns that has this record. */
  public StoreInfo describe(String name) {
    return new StoreInfo(name, "", dimension, space, MetadataColumn.ALL);
  }

  public Map<String, String> toFields() {
    return toFields(TABLE_FORMAT);
  }

  public Map<String, String> toFields(int format) {
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("format", String.valueOf(format));
    fields.put("dimension", String.valueOf(dimension));
    fields.put("model", space.model());
    fields.put("model_dimension", String.valueOf(space.dimension()));
    fields.put("weights", space.weights());
    fields.put("preprocessing", space.preprocessing());
    fields.put("instruction", space.instruction());
    return fields;
  }

  /** Reads what {@link #toFields} wrote for the store with this name. */
  public static StoreRecord fromFields(Map<String, String> fields, String store) {
    return fromFields(fields, store, TABLE_FORMAT);
  }

  /** The same, for a kind of store whose latest format version is this. */
  public static StoreRecord fromFields(Map<String, String> fields, String store, int latest) {
    try {
      int format = Integer.parseInt(field(fields, "format"));
      if (format > latest) {
        throw new ImgestException(
            ErrorCode.STORE_REFUSED,
            "Cannot open %s: its format version is %s, and this imgest reads up to %s. Upgrade imgest."
                .formatted(store, format, latest));
      }
      return new StoreRecord(
          Integer.parseInt(field(fields, "dimension")),
          new VectorSpace(
              field(fields, "model"),
              field(fields, "weights"),
              field(fields, "preprocessing"),
              field(fields, "instruction"),
              Integer.parseInt(field(fields, "model_dimension"))));
    } catch (IllegalArgumentException e) {
      throw new ImgestException(
          ErrorCode.STORE_REFUSED,
          "Cannot open %s: its record is damaged (%s). Restore it, or ingest into a new store."
              .formatted(store, e.getMessage()),
          e);
    }
  }

  private static String field(Map<String, String> fields, String name) {
    String value = fields.get(name);
    if (value == null) {
      throw new IllegalArgumentException("no " + name);
    }
    return value;
  }
}
