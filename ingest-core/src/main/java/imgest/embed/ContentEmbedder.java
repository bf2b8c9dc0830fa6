package imgest.embed;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.api.RunOptions;
import imgest.media.Decoding;
import imgest.media.Framing;
import imgest.media.Part;
import imgest.media.picture.Sketch;
import imgest.model.Encoder;
import imgest.row.Cursors;
import imgest.row.Item;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * The one path from an item's bytes to its vectors: the medium, the limits, the crash guard and the
 * model. A run calls its two steps from different threads. Thread-safe.
 */
public record ContentEmbedder(Encoder encoder, CrashGuard guard, RunOptions options) {
  /**
   * A part that is ready for the model, with the key and the columns that its row will have. A
   * picture is flat if it shows one even colour.
   */
  public record Decoded(Row row, Encoder.Input input, boolean flat) {}

  /** For a query, whose failure loses nothing, and so needs no guard. */
  public ContentEmbedder(Encoder encoder) {
    this(encoder, CrashGuard.NONE, new RunOptions());
  }

  /**
   * Decodes an item's parts, one at a time.
   *
   * @throws ImgestException with the bare reason, if the content is at fault
   */
  public Cursor<Decoded> decode(Content content) {
    Values common =
        Values.NONE
            .with(MetadataColumn.FILE_SIZE, content.data.size())
            .with(columnsOf(content.item, content.hash))
            .with(MetadataColumn.EMBEDDING_MODEL, encoder.space().model());
    String key = content.item.key();
    Set<List<Integer>> sizes = new HashSet<>();
    Set<String> ids = new HashSet<>();
    BiFunction<Integer, Integer, Framing> framer =
        (width, height) -> {
          Framing framing = encoder.framing(width, height);
          sizes.add(List.of(framing.x().kept(), framing.y().kept()));
          return framing;
        };
    return Cursors.chain(
        List.of(content),
        only -> guard.parts(content, new Decoding(framer, options)),
        part -> {
          boolean named =
              part.id().isEmpty() ? ids.isEmpty() : Keys.isPartId(part.id()) && !ids.contains("");
          require(named && ids.add(part.id()), part, "its id is repeated, or is not name=number");
          require(
              sizes.contains(List.of(part.picture().width(), part.picture().height())),
              part,
              "it is not framed as the model asked");
          require(
              part.columns().schema().carried().without(Schema.OF_PARTS).columns().isEmpty(),
              part,
              "it has a column that is not a standard one");
          return new Decoded(
              Row.withoutVector(Keys.of(key, part.id()), part.columns().with(common)),
              encoder.prepare(part.picture()),
              part.id().isEmpty() && new Sketch(part.picture()).isFlat());
        });
  }

  /** A medium may come from another jar, and its mistake must not become a wrong row. */
  private static void require(boolean sound, Part part, String fault) {
    if (!sound) {
      throw new ImgestException(
          ErrorCode.BAD_IMAGE,
          "its medium gave the part \"%s\" wrongly: %s".formatted(part.id(), fault));
    }
  }

  /** Returns the columns that a row takes from its item, and not from the content. */
  static Values columnsOf(Item item, String hash) {
    return item.version().columns().with(MetadataColumn.CONTENT_HASH, hash).with(item.columns());
  }

  /** Runs the model on one batch. */
  public List<Row> embed(List<Decoded> batch) {
    List<float[]> vectors = encoder.embed(batch.stream().map(Decoded::input).toList());
    return IntStream.range(0, batch.size())
        .mapToObj(
            i -> new Row(batch.get(i).row().key(), vectors.get(i), batch.get(i).row().columns()))
        .toList();
  }

  /** Decodes a picture, or the first part of an item that has several. */
  public Decoded decodeFirst(Content content) {
    try (Cursor<Decoded> parts = decode(content)) {
      Iterator<Decoded> first = parts.iterator();
      if (!first.hasNext()) {
        throw noParts();
      }
      return first.next();
    }
  }

  /** Returns the vector of a picture that is not being stored. An error gives the bare reason. */
  public float[] vectorOf(String name, byte[] bytes) {
    return embed(List.of(decodeFirst(Content.unstored(name, bytes)))).get(0).vector();
  }

  static ImgestException noParts() {
    return new ImgestException(ErrorCode.BAD_IMAGE, "it holds no picture");
  }
}
