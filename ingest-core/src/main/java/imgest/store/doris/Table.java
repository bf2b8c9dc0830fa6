package imgest.store.doris;

import static java.util.Objects.requireNonNullElse;

import imgest.api.DorisOptions;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.row.Column;
import imgest.row.Schema;
import imgest.store.RowReader;
import imgest.store.StoreRecord;
import imgest.store.doris.TableDescription.AnnIndex;
import imgest.store.doris.TableDescription.KeyModel;
import imgest.store.doris.TableDescription.TableColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as imgest uses it.
 *
 * @param written the other columns that imgest sets, each with the table's column for it
 * @param index the ANN index on the vector column, if it has one
 */
record Table(
    DorisAddress address,
    TableDescription description,
    TableColumn key,
    TableColumn vector,
    Map<Column, TableColumn> written,
    @Nullable VectorIndex index,
    @Nullable StoreRecord record) {

  /** The hidden column of a UNIQUE KEY table that is 1 in a deleted row. */
  static final String DELETE_SIGN = "__DORIS_DELETE_SIGN__";

  /** The default limit of Doris's STRING. */
  private static final int MAX_STRING_BYTES = 1 << 20;

  static Table of(DorisAddress address, TableDescription description, DorisOptions options) {
    return of(address, description, options, null);
  }

  /** The same, for a writer that also sets these columns, which the table must have. */
  static Table of(
      DorisAddress address,
      TableDescription description,
      DorisOptions options,
      @Nullable Schema carried) {
    TableColumn key =
        required(
            address,
            description,
            keyName(description, options, carried),
            Setting.KEY_COLUMN,
            ColumnTypes.TEXT.pattern());
    TableColumn vector =
        required(
            address,
            description,
            options.vectorColumn(),
            Setting.VECTOR_COLUMN,
            "array<(float|double)>");
    Map<Column, TableColumn> written = new LinkedHashMap<>();
    StoreRecord record = TableComment.read(description.comment(), address.name()).orElse(null);
    // In a user's table these two may be the user's own, which a run over files must not clear.
    Schema own =
        record != null || carried == null
            ? Schema.OWN
            : Schema.OWN.without(
                new Schema(List.of(Column.ITEM_PATH, Column.ITEM_SOURCE)).without(carried));
    for (Column wanted : own.columns()) {
      description
          .column(wanted.name())
          .filter(column -> !column.equals(key) && ColumnTypes.holdsOwn(column, wanted))
          .ifPresent(column -> written.put(wanted, column));
    }
    for (Column wanted : requireNonNullElse(carried, Schema.NONE).without(Schema.OWN).columns()) {
      if (wanted.name().equalsIgnoreCase(key.name())) {
        continue;
      }
      written.put(
          wanted,
          description
              .column(wanted.name())
              .filter(
                  column ->
                      !Set.of(key, vector).contains(column)
                          && ColumnTypes.of(column).equals(Optional.of(wanted.type())))
              .orElseThrow(
                  () ->
                      new ImgestException(
                          ErrorCode.STORE_REFUSED,
                          "Cannot write to %s: it has no column %s that holds a %s, and imgest never alters a table. Add that column, or name a new table."
                              .formatted(address.name(), wanted.name(), Ddl.type(wanted)))));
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
        written,
        index.map(ann -> VectorIndex.of(ann, address)).orElse(null),
        record);
  }

  /**
   * Returns the name of the key's column. A table without the default one is read by its own key,
   * and written by that only if the rows bring such a column: no path must land in a column of ids.
   */
  private static String keyName(
      TableDescription table, DorisOptions options, @Nullable Schema carried) {
    List<TableColumn> keys = table.columns().stream().filter(TableColumn::key).toList();
    boolean adopted =
        options.keyColumn().equals(MetadataColumn.KEY)
            && table.column(MetadataColumn.KEY).isEmpty()
            && keys.size() == 1
            && table.keyModel().isUnique()
            && (carried == null || carried.column(keys.get(0).name()).isPresent());
    return adopted ? keys.get(0).name() : options.keyColumn();
  }

  private static TableColumn required(
      DorisAddress address, TableDescription table, String name, Setting<?> option, String types) {
    Optional<TableColumn> found = table.column(name);
    if (found.isPresent() && found.get().type().matches(types)) {
      return found.get();
    }
    throw new ImgestException(
        ErrorCode.STORE_REFUSED,
        Message.of(
            "Cannot use %s: %s. Name the right one with %s; its columns are %s.",
            address.name(),
            found
                .map(column -> "its column " + name + " is " + column.type())
                .orElse("it has no column " + name),
            option,
            table.columns().stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.joining(", "))));
  }

  static int maxBytes(TableColumn text) {
    Matcher type = ColumnTypes.TEXT.matcher(text.type());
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
  List<TableColumn> ownColumns() {
    return Stream.concat(Stream.of(key, vector), written.values().stream()).toList();
  }

  List<String> usersColumns() {
    List<TableColumn> own = ownColumns();
    return description.columns().stream()
        .filter(column -> !own.contains(column))
        .map(TableColumn::name)
        .toList();
  }

  /** Whether loads name only some columns, so that the user's keep their values. */
  boolean updatesPartially() {
    return description.keyModel() == KeyModel.UNIQUE_MERGE_ON_WRITE && !usersColumns().isEmpty();
  }

  /** Refuses a table in which writing would not leave one row a path, or would lose values. */
  void requireWritable(DorisOptions options) {
    List<String> keys =
        description.columns().stream().filter(TableColumn::key).map(TableColumn::name).toList();
    if (description.keyModel() == KeyModel.OTHER) {
      throw unwritable("it is neither a UNIQUE KEY nor a DUPLICATE KEY table. Name another table");
    }
    if (!keepsDuplicates() && !keys.equals(List.of(key.name()))) {
      throw unwritable(
          "its unique key is (%s), and imgest needs it to be %s alone. Use %s, or another table",
          String.join(", ", keys), key.name(), Setting.KEY_COLUMN);
    }
    if (!usersColumns().isEmpty() && !updatesPartially() && !options.overwriteColumns()) {
      throw unwritable(
          "writing a row again would reset your columns (%s), since only a merge-on-write UNIQUE"
              + " KEY table can keep them. Use such a table, or accept that with %s",
          String.join(", ", usersColumns()), Setting.OVERWRITE_COLUMNS);
    }
  }

  private ImgestException unwritable(String causeAndRemedy, Object... arguments) {
    return new ImgestException(
        ErrorCode.STORE_REFUSED,
        Message.of(
            "Cannot write to %s: %s.", address.name(), Message.of(causeAndRemedy, arguments)));
  }

  /** Returns the columns that rows are read with, each with its name in the table. */
  private Map<Column, String> readable() {
    Map<Column, String> columns = new LinkedHashMap<>();
    written.forEach((column, own) -> columns.put(column, own.name()));
    Set<String> users = Set.copyOf(usersColumns());
    for (TableColumn own : description.columns()) {
      // A standard name on a column of another type is not that standard column.
      if (users.contains(own.name()) && Schema.OWN.column(own.name()).isEmpty()) {
        ColumnTypes.of(own)
            .ifPresent(type -> columns.put(new Column(own.name(), type), own.name()));
      }
    }
    return columns;
  }

  /** Returns the table's column for the key, or for a column of its {@link #schema}. */
  TableColumn columnOf(Column column) {
    return column.equals(Column.KEY) ? key : description.column(column.name()).orElseThrow();
  }

  Schema schema() {
    return new Schema(List.copyOf(readable().keySet()));
  }

  Selection selection(RowReader.Detail detail) {
    Map<Column, String> columns = readable();
    if (detail == RowReader.Detail.VERSION) {
      columns.keySet().retainAll(RowReader.LISTED.columns());
    }
    return new Selection(
        key.name(), columns, detail == RowReader.Detail.VECTOR ? vector.name() : null);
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
