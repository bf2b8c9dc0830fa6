package imgest.store.doris;

import static java.util.Objects.requireNonNullElse;

import imgest.api.DorisOptions;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Metadata;
import imgest.api.MetadataColumn;
import imgest.api.StoredImage;
import imgest.store.StoreRecord;
import imgest.store.doris.TableDescription.AnnIndex;
import imgest.store.doris.TableDescription.Column;
import imgest.store.doris.TableDescription.KeyModel;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as imgest uses it.
 *
 * @param metadata the optional columns that it has, with a type that holds their values
 * @param index the ANN index on the vector column, if it has one
 */
record Table(
    DorisAddress address,
    TableDescription description,
    Column key,
    Column vector,
    Map<MetadataColumn, Column> metadata,
    @Nullable VectorIndex index,
    @Nullable StoreRecord record) {

  /** The hidden column of a UNIQUE KEY table that is 1 in a deleted row. */
  static final String DELETE_SIGN = "__DORIS_DELETE_SIGN__";

  private static final Pattern TEXT = Pattern.compile("(?:var)?char\\((\\d+)\\)|text|string");

  /** The default limit of Doris's STRING. */
  private static final int MAX_STRING_BYTES = 1 << 20;

  static Table of(DorisAddress address, TableDescription description, DorisOptions options) {
    Column key =
        required(address, description, options.keyColumn(), "--key-column", TEXT.pattern());
    Column vector =
        required(
            address,
            description,
            options.vectorColumn(),
            "--vector-column",
            "array<(float|double)>");
    Map<MetadataColumn, Column> metadata = new EnumMap<>(MetadataColumn.class);
    for (MetadataColumn wanted : MetadataColumn.ALL) {
      description
          .column(wanted.columnName())
          .filter(column -> !column.equals(key) && column.type().matches(typesThatHold(wanted)))
          .ifPresent(column -> metadata.put(wanted, column));
    }
    Optional<AnnIndex> index =
        description.annIndexes().stream()
            .filter(ann -> ann.column().equalsIgnoreCase(vector.name()))
            .findFirst();
    return new Table(
        address,
        description,
        key,
        vector,
        metadata,
        index.map(ann -> VectorIndex.of(ann, address)).orElse(null),
        TableComment.read(description.comment(), address.name()).orElse(null));
  }

  private static String typesThatHold(MetadataColumn column) {
    return switch (column.type()) {
      case LONG -> "(big|large)int.*";
      case INT -> "(big|large)?int.*";
      case STRING -> TEXT.pattern();
      case DATETIME -> "datetime.*";
    };
  }

  private static Column required(
      DorisAddress address, TableDescription table, String name, String option, String types) {
    Optional<Column> found = table.column(name);
    if (found.isPresent() && found.get().type().matches(types)) {
      return found.get();
    }
    throw new ImgestException(
        ErrorCode.STORE_REFUSED,
        "Cannot use %s: %s. Name the right one with %s; its columns are %s."
            .formatted(
                address.name(),
                found
                    .map(column -> "its column " + name + " is " + column.type())
                    .orElse("it has no column " + name),
                option,
                table.columns().stream()
                    .map(column -> column.name() + " " + column.type())
                    .collect(Collectors.joining(", "))));
  }

  static int maxBytes(Column text) {
    Matcher type = TEXT.matcher(text.type());
    return type.matches() && type.group(1) != null
        ? Integer.parseInt(type.group(1))
        : MAX_STRING_BYTES;
  }

  boolean keepsDuplicates() {
    return description.keyModel() == KeyModel.DUPLICATE;
  }

  /** Whether Doris's own filter on the {@link #DELETE_SIGN} keeps a search from the ANN index. */
  boolean deleteSignHidesIndex() {
    return description.keyModel().isUnique() && index != null && !index.baidu();
  }

  /** As {@link #from}, less the rows that a user has entered without a vector. */
  String fromEmbedded(String... tests) {
    List<String> all = new ArrayList<>(List.of(tests));
    if (vector.nullable()) {
      all.add(Sql.name(vector.name()) + " IS NOT NULL");
    }
    return from(all.toArray(String[]::new));
  }

  /** Returns the FROM and WHERE clauses for the rows that pass all the tests. */
  String from(String... tests) {
    return " FROM "
        + address.sqlName()
        + (tests.length == 0 ? "" : " WHERE " + String.join(" AND ", tests));
  }

  /** Returns the columns that imgest writes: the key, the vector, and then the optional ones. */
  List<Column> ownColumns() {
    return Stream.concat(Stream.of(key, vector), metadata.values().stream()).toList();
  }

  List<String> usersColumns() {
    List<Column> own = ownColumns();
    return description.columns().stream()
        .filter(column -> !own.contains(column))
        .map(Column::name)
        .toList();
  }

  /** Whether loads name only some columns, so that the user's keep their values. */
  boolean updatesPartially() {
    return description.keyModel() == KeyModel.UNIQUE_MERGE_ON_WRITE && !usersColumns().isEmpty();
  }

  /** Refuses a table in which writing would not leave one row a path, or would lose values. */
  void requireWritable(DorisOptions options) {
    List<String> keys =
        description.columns().stream().filter(Column::key).map(Column::name).toList();
    if (description.keyModel() == KeyModel.OTHER) {
      throw unwritable("it is neither a UNIQUE KEY nor a DUPLICATE KEY table. Name another table");
    }
    if (!keepsDuplicates() && !keys.equals(List.of(key.name()))) {
      throw unwritable(
          "its unique key is (%s), and imgest needs it to be %s alone. Use --key-column, or another table"
              .formatted(String.join(", ", keys), key.name()));
    }
    if (!usersColumns().isEmpty() && !updatesPartially() && !options.overwriteColumns()) {
      throw unwritable(
          ("writing a row again would reset your columns (%s), since only a merge-on-write UNIQUE"
                  + " KEY table can keep them. Use such a table, or accept that with"
                  + " --overwrite-columns")
              .formatted(String.join(", ", usersColumns())));
    }
  }

  private ImgestException unwritable(String causeAndRemedy) {
    return new ImgestException(
        ErrorCode.STORE_REFUSED, "Cannot write to " + address.name() + ": " + causeAndRemedy + ".");
  }

  /** Returns the key and the optional columns, for a SELECT that {@link #image} reads. */
  String imageColumns() {
    return Sql.names(Stream.concat(Stream.of(key), metadata.values().stream()).map(Column::name));
  }

  StoredImage image(ResultSet row) throws SQLException {
    return new StoredImage(
        requireNonNullElse(row.getString(1), ""),
        Metadata.parse(
            wanted -> {
              Column column = metadata.get(wanted);
              return column == null ? null : row.getString(column.name());
            }));
  }

  String keys() {
    return keepsDuplicates()
        ? "DUPLICATE KEY"
        : description.keyModel() == KeyModel.OTHER ? "read-only" : "UNIQUE KEY";
  }

  String kind() {
    return "Doris, " + keys() + ", " + (index == null ? "no ANN index" : index.describe());
  }
}
