package imgest.embed;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.api.RunReport.Count;
import imgest.row.Column;
import imgest.row.Item;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What became of an item on its way to the sink. */
sealed interface Outcome {
  /** Returns the same outcome for another item with the same content. */
  Outcome forCopy(Item copy);

  /**
   * It has rows, whose vectors may still need padding.
   *
   * @param reusedFrom the item whose vectors it took, or null if the model made them
   * @param count what it counts as
   */
  record Embedded(Item item, String hash, List<Row> rows, @Nullable String reusedFrom, Count count)
      implements Outcome {
    /** The columns of a row that are told by its content, and so hold for a copy. */
    private static final Schema OF_CONTENT =
        Schema.STANDARD
            .with(Schema.OF_PARTS)
            .without(new Schema(List.of(Column.of(MetadataColumn.FILE_MTIME_MS))));

    static Embedded reusing(Item item, String hash, List<Row> source, Count count) {
      Values own = ContentEmbedder.columnsOf(item, hash);
      List<Row> rows =
          source.stream()
              .map(
                  row ->
                      new Row(row.key(), row.vector(), row.columns().within(OF_CONTENT).with(own))
                          .movedTo(item.key()))
              .toList();
      return new Embedded(item, hash, rows, source.get(0).item(), count);
    }

    @Override
    public Outcome forCopy(Item copy) {
      return reusing(copy, hash, rows, Count.REUSED);
    }
  }

  /** It has none. The code says whether it would only fail again. */
  record Failed(Item item, String reason, ErrorCode code) implements Outcome {
    static Failed of(Item item, ImgestException error) throws InterruptedException {
      // A read that the end of the run cut short says nothing about the item.
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      return new Failed(item, error.getMessage(), error.code());
    }

    @Override
    public Outcome forCopy(Item copy) {
      return new Failed(copy, reason, code);
    }
  }
}
