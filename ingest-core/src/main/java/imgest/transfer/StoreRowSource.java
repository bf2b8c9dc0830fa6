package imgest.transfer;

import imgest.api.Cursor;
import imgest.api.MetadataColumn;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Version;
import imgest.state.RunState;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import java.util.List;

/**
 * A store's rows, with the sizes, times and hashes that a two-column table leaves to the state
 * folder.
 *
 * @param shards the notes of each shard that has written to the store from here
 */
record StoreRowSource(RowReader store, Schema schema, List<RunState> shards) implements RowSource {
  @Override
  public String name() {
    return store.info().location();
  }

  @Override
  public List<String> unreadableColumns() {
    return store.usersColumns().stream().filter(name -> schema.column(name).isEmpty()).toList();
  }

  @Override
  public long count() {
    return store.count();
  }

  @Override
  public Cursor<Row> rows() {
    return store.scan(KeyRange.ALL, RowReader.Detail.VECTOR);
  }

  @Override
  public List<Row> completed(List<Row> item) {
    List<Row> rows = ItemRows.distinct(item);
    // Of two rows with one key, a note does not say which it stands for.
    Values noted = rows.size() == item.size() ? noted(rows) : Values.NONE;
    return rows.stream()
        .map(row -> new Row(row.key(), row.vector(), noted.with(row.columns())))
        .toList();
  }

  private Values noted(List<Row> rows) {
    Values noted = Values.NONE;
    if (Version.of(rows.get(0).columns()) != null && schema.has(MetadataColumn.CONTENT_HASH)) {
      return noted;
    }
    for (RunState notes : shards) {
      Version version = notes.versionOf(rows.get(0));
      String hash = notes.hashOf(schema, rows);
      // A hash is given only if the note fits these very vectors, so no other note is better.
      if (version != null && hash != null) {
        return version.columns().with(MetadataColumn.CONTENT_HASH, hash);
      }
      noted = version == null ? noted : version.columns();
    }
    return noted;
  }
}
