package imgest.row;

import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The columns of a store or an export, in order. The standard ones are those of {@link
 * MetadataColumn}. Any others are carried: they came with the items, or are the user's own.
 */
public record Schema(List<Column> columns) implements Serializable {
  public static final Schema NONE = new Schema(List.of());
  public static final Schema STANDARD =
      new Schema(MetadataColumn.ALL.stream().map(Column::of).toList());

  /** The columns that say which item a row was made from, where its key and file do not. */
  public static final Schema OF_ITEM =
      new Schema(List.of(Column.ITEM_VERSION, Column.ITEM_PATH, Column.ITEM_SOURCE));

  /** The columns that only frames and pages have. */
  public static final Schema OF_PARTS =
      new Schema(List.of(Column.ITEM_SECONDS, Column.ITEM_PAGES, Column.PAGE_TEXT));

  /** The columns that imgest fills itself. */
  public static final Schema OWN = STANDARD.with(OF_ITEM).with(OF_PARTS);

  public Schema {
    columns = List.copyOf(columns);
  }

  /** Finds a column. As in SQL, letter case does not tell two names apart. */
  public Optional<Column> column(String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  public boolean has(MetadataColumn standard) {
    return columns.contains(Column.of(standard));
  }

  public List<MetadataColumn> standard() {
    return MetadataColumn.ALL.stream().filter(this::has).toList();
  }

  public Schema carried() {
    return without(STANDARD);
  }

  public Schema without(Schema other) {
    return new Schema(
        columns.stream().filter(column -> other.column(column.name()).isEmpty()).toList());
  }

  /** Says whether imgest itself fills the column with this name. */
  public static boolean isReserved(String name) {
    return OWN.column(name).isPresent()
        || Stream.of(MetadataColumn.KEY, MetadataColumn.VECTOR).anyMatch(name::equalsIgnoreCase);
  }

  /** Refuses a column of the user's that has the name of one of imgest's own. */
  public void requireFreeNames() {
    for (Column column : columns) {
      if (isReserved(column.name())) {
        throw ImgestException.invalid(
            "Cannot take a column named %s: imgest fills that one. Give it another name."
                .formatted(column.name()));
      }
    }
  }

  /** As {@link #with}, but a column that is LONG on one side and DOUBLE on the other is DOUBLE. */
  public Schema widenedBy(Schema more) {
    return widenedTo(more).with(more.widenedTo(this));
  }

  private Schema widenedTo(Schema other) {
    return new Schema(
        columns.stream()
            .map(
                column -> {
                  Column wider = new Column(column.name(), Column.Type.DOUBLE);
                  return column.type() == Column.Type.LONG && other.columns.contains(wider)
                      ? wider
                      : column;
                })
            .toList());
  }

  /** Returns the columns that hold words: a page's text, and the user's own texts. */
  public List<Column> texts() {
    return columns.stream()
        .filter(
            column ->
                column.equals(Column.PAGE_TEXT)
                    || (column.type() == Column.Type.STRING && OWN.column(column.name()).isEmpty()))
        .toList();
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  /** Appends the columns that this lacks, and refuses one that it has in another form. */
  public Schema with(Schema more) {
    for (Column added : more.columns) {
      Column known = column(added.name()).orElse(added);
      if (!known.equals(added)) {
        throw ImgestException.invalid(
            "Cannot use the column %s as %s: there is already %s as %s. Give it one spelling and one type."
                .formatted(added.name(), added.type(), known.name(), known.type()));
      }
    }
    return new Schema(
        Stream.concat(columns.stream(), more.without(this).columns.stream()).toList());
  }
}
