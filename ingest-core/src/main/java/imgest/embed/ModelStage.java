package imgest.embed;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Metadata;
import imgest.api.RunReport.Stage;
import imgest.media.picture.DecodedImage;
import imgest.model.Encoder;
import imgest.plan.RunContext;
import imgest.row.Item;
import imgest.row.Row;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** The two stages that need the model: bytes to model inputs, and batches of those to rows. */
public final class ModelStage {
  private final RunContext run;
  private final Encoder encoder;
  private final CopiesInFlight twins;
  private final CrashGuard guard;
  private final StageQueue<Decoded> decoded;

  /** Decoders and embedders take turns on these, so that no more compute than there are cores. */
  private final Semaphore cores;

  private final Cores all;
  private final int decoders;

  private record Decoded(Item file, String hash, Metadata metadata, Encoder.Input input) {}

  public ModelStage(
      RunContext run, Encoder encoder, CopiesInFlight twins, CrashGuard guard, Cores all) {
    int threads = all.count();
    this.all = all;
    this.decoders = threads;
    this.cores =
        new Semaphore(threads + (encoder.usesTheCores() ? 0 : encoder.concurrency()), true);
    this.run = run;
    this.encoder = encoder;
    this.twins = twins;
    this.guard = guard;
    this.decoded = new StageQueue<>(2 * encoder.batchSize() * encoder.concurrency());
  }

  /** The embedders finish after the decoders, so their end is the end of both. */
  public void start(StageThreads crew, StageQueue<Content> files, StageQueue<Outcome> outcomes) {
    crew.start("decode", decoders, () -> decodeAll(files), decoded);
    crew.start("embed", encoder.concurrency(), this::embedAll, outcomes);
  }

  private void decodeAll(StageQueue<Content> files) throws InterruptedException {
    try (CrashGuard.Post post = guard.newPost()) {
      for (List<Content> next = files.take(1); !next.isEmpty(); next = files.take(1)) {
        Content content = next.get(0);
        try (content) {
          decoded.put(onACore(Stage.DECODE, () -> decode(content, post)));
        } catch (ImgestException e) {
          if (e.code() == ErrorCode.STATE_UNAVAILABLE) {
            throw e;
          }
          twins.settle(content.hash, Outcome.Failed.of(content.file(), e));
        }
      }
    }
  }

  private <T> T onACore(Stage stage, Supplier<T> work) throws InterruptedException {
    cores.acquire();
    try {
      return run.tally().timed(stage, work);
    } finally {
      cores.release();
    }
  }

  private Decoded decode(Content content, CrashGuard.Post post) {
    DecodedImage image = post.decode(content, encoder::framing, run.options().maxPixels());
    Metadata metadata =
        image.metadata(content.file().stamp(), content.hash, encoder.space().model());
    return new Decoded(content.file(), content.hash, metadata, encoder.prepare(image.pixels()));
  }

  private void embedAll() throws InterruptedException {
    int size = encoder.batchSize();
    for (List<Decoded> batch = decoded.take(size); !batch.isEmpty(); batch = decoded.take(size)) {
      if (encoder.usesTheCores()) {
        all.giveWay();
      }
      embed(batch);
    }
  }

  private void embed(List<Decoded> batch) throws InterruptedException {
    List<Encoder.Input> inputs = batch.stream().map(Decoded::input).toList();
    List<float[]> vectors;
    try {
      vectors = onACore(Stage.EMBED, () -> encoder.embed(inputs));
    } catch (ImgestException e) {
      if (e.code() != ErrorCode.BAD_IMAGE) {
        throw e;
      }
      findTheRejected(batch, e);
      return;
    }
    for (int i = 0; i < batch.size(); i++) {
      Decoded item = batch.get(i);
      twins.settle(
          item.hash(),
          new Outcome.Embedded(
              item.file(), new Row(item.file().path(), vectors.get(i), item.metadata()), null));
    }
  }

  /** A server rejects a whole request for one picture in it. */
  private void findTheRejected(List<Decoded> batch, ImgestException rejection)
      throws InterruptedException {
    if (batch.size() == 1) {
      // Unlike a bad file it is tried again, since the server may be mended.
      twins.settle(
          batch.get(0).hash(),
          Outcome.Failed.of(
              batch.get(0).file(),
              new ImgestException(ErrorCode.MODEL_UNAVAILABLE, ImgestException.reason(rejection))));
    } else {
      embed(batch.subList(0, batch.size() / 2));
      embed(batch.subList(batch.size() / 2, batch.size()));
    }
  }
}
