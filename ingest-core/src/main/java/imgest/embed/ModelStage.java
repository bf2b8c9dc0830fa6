package imgest.embed;

import static java.util.Objects.requireNonNullElse;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunReport;
import imgest.api.RunReport.Stage;
import imgest.model.Encoder;
import imgest.row.Item;
import imgest.row.Row;
import imgest.state.Tally;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The two stages that need the model: bytes to model inputs, and batches of those to rows. */
final class ModelStage {
  private final Tally tally;
  private final ContentEmbedder embedder;
  private final Encoder encoder;
  private final CopiesInFlight copies;
  private final StageQueue<Waiting> decoded;
  private final Cores all;

  /** Decoders and embedders take turns on these, so that no more compute than there are cores. */
  private final Semaphore cores;

  /** A part that waits for the model. */
  private record Waiting(Gathering item, ContentEmbedder.Decoded part) {}

  /**
   * Collects an item's rows, which may come from several batches, and settles it after the last.
   */
  private final class Gathering {
    private final Item item;
    private final String hash;
    private final String identity;
    private final List<Row> rows = new ArrayList<>();
    private @Nullable Outcome failure;

    /** The parts that are with the model, and one for the decoder until it has finished. */
    private int open = 1;

    Gathering(Content content) {
      this.item = content.item;
      this.hash = content.hash;
      this.identity = content.identity();
    }

    synchronized Waiting expect(ContentEmbedder.Decoded part) {
      open++;
      return new Waiting(this, part);
    }

    /** Ends one part, or the decoding, with the rows that it gave or its error. */
    void end(List<Row> given, @Nullable ImgestException error) throws InterruptedException {
      Outcome outcome;
      synchronized (this) {
        rows.addAll(given);
        failure = error == null ? failure : Outcome.Failed.of(item, error);
        if (--open > 0) {
          return;
        }
        Outcome own =
            rows.isEmpty()
                ? Outcome.Failed.of(item, ContentEmbedder.noParts())
                : new Outcome.Embedded(item, hash, rows, null, RunReport.Count.EMBEDDED);
        outcome = requireNonNullElse(failure, own);
      }
      copies.settle(identity, outcome);
    }
  }

  ModelStage(Tally tally, ContentEmbedder embedder, CopiesInFlight copies, Cores all) {
    this.tally = tally;
    this.embedder = embedder;
    this.encoder = embedder.encoder();
    this.copies = copies;
    this.all = all;
    this.cores =
        new Semaphore(all.count() + (encoder.usesTheCores() ? 0 : encoder.concurrency()), true);
    this.decoded = new StageQueue<>(2 * encoder.batchSize() * encoder.concurrency());
  }

  /** The embedders finish after the decoders, so their end is the end of both. */
  void start(StageThreads threads, StageQueue<Content> contents, StageQueue<Outcome> outcomes) {
    threads.start("decode", all.count(), () -> decodeAll(contents), decoded);
    threads.start("embed", encoder.concurrency(), this::embedAll, outcomes);
  }

  private void decodeAll(StageQueue<Content> contents) throws InterruptedException {
    for (List<Content> next = contents.take(1); !next.isEmpty(); next = contents.take(1)) {
      Gathering item = new Gathering(next.get(0));
      ImgestException error = null;
      try (Content content = next.get(0);
          Cursor<ContentEmbedder.Decoded> cursor = embedder.decode(content)) {
        Iterator<ContentEmbedder.Decoded> parts = cursor.iterator();
        while (onACore(Stage.DECODE, parts::hasNext)) {
          ContentEmbedder.Decoded part = parts.next();
          tally.add(RunReport.Count.FLAT, part.flat() ? 1 : 0);
          decoded.put(item.expect(part));
          // A picture has one part, and the decoder must not wait for a core only to learn that.
          if (part.row().key().equals(content.item.key())) {
            break;
          }
        }
      } catch (ImgestException e) {
        if (e.code() == ErrorCode.STATE_UNAVAILABLE) {
          throw e;
        }
        error = e;
      }
      item.end(List.of(), error);
    }
  }

  private <T> T onACore(Stage stage, Supplier<T> work) throws InterruptedException {
    cores.acquire();
    try {
      return tally.timed(stage, work);
    } finally {
      cores.release();
    }
  }

  private void embedAll() throws InterruptedException {
    int size = encoder.batchSize();
    for (List<Waiting> batch = decoded.take(size); !batch.isEmpty(); batch = decoded.take(size)) {
      if (encoder.usesTheCores()) {
        all.giveWay();
      }
      embed(batch);
    }
  }

  private void embed(List<Waiting> batch) throws InterruptedException {
    List<Row> rows;
    try {
      rows = onACore(Stage.EMBED, () -> embedder.embed(batch.stream().map(Waiting::part).toList()));
    } catch (ImgestException e) {
      if (e.code() != ErrorCode.BAD_IMAGE) {
        throw e;
      }
      findTheRejected(batch, e);
      return;
    }
    for (int i = 0; i < batch.size(); i++) {
      batch.get(i).item().end(List.of(rows.get(i)), null);
    }
  }

  /** A server rejects a whole request for one picture in it. */
  private void findTheRejected(List<Waiting> batch, ImgestException rejection)
      throws InterruptedException {
    if (batch.size() == 1) {
      // Unlike a bad file it is tried again, since the server may be mended.
      batch
          .get(0)
          .item()
          .end(
              List.of(),
              new ImgestException(ErrorCode.MODEL_UNAVAILABLE, ImgestException.reason(rejection)));
    } else {
      embed(batch.subList(0, batch.size() / 2));
      embed(batch.subList(batch.size() / 2, batch.size()));
    }
  }
}
