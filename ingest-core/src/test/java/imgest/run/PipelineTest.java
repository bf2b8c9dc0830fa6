package imgest.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.api.S3Options;
import imgest.api.Shard;
import imgest.api.VectorSpace;
import imgest.embed.Cores;
import imgest.media.Framing;
import imgest.media.Pixels;
import imgest.model.Encoder;
import imgest.plan.RunContext;
import imgest.row.Item;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Vectors;
import imgest.row.Version;
import imgest.source.Opener;
import imgest.source.Source;
import imgest.source.Storage;
import imgest.state.RunState;
import imgest.state.StateFolder;
import imgest.state.Tally;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import imgest.store.WritableStore;
import imgest.store.lucene.LuceneLocation;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the command-line tests cannot bring about: faults in the middle of a run. */
public class PipelineTest {
  private static final int FILES = 200;

  @TempDir Path folder;
  private final AtomicInteger batches = new AtomicInteger();
  private Runnable beforeBatch = () -> {};
  private boolean folderUnreadable;
  private String vanished;
  private Predicate<String> isGone = path -> false;
  private WritableStore store;

  @BeforeEach
  void createStore() {
    store = new LuceneLocation(folder).create(new CountingEncoder().space(), 2, Schema.NONE);
  }

  @AfterEach
  void noThreadOutlivesTheRun() {
    store.close();
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("imgest-"));
  }

  private RunReport run(RunOptions options) {
    StoreDestination destination =
        new StoreDestination() {
          @Override
          public Optional<RowReader> existing() {
            return Optional.of(store);
          }

          @Override
          public WritableStore sink() {
            return store;
          }

          @Override
          public Encoder prepare() {
            return new CountingEncoder();
          }
        };
    try (RunState state = RunState.locked(new StateFolder(folder, "store"), Shard.WHOLE)) {
      state.load(true);
      RunContext run =
          new RunContext(new MadeUpFiles(), options, state, new Tally(), Listener.SILENT);
      RunExport export =
          new RunExport(options, "run", new Storage(new S3Options(), Map.of()), Schema.NONE);
      return new Pipeline(run, destination, export).run(new Cores(3));
    }
  }

  @Test
  void whatWasEmbeddedBeforeAFaultIsKeptAndTheNextRunDoesTheRest() {
    beforeBatch =
        () -> {
          if (batches.get() == 50) {
            throw new IllegalStateException("the model broke");
          }
        };
    Path export = folder.resolve("rows.jsonl");
    assertThatThrownBy(() -> run(new RunOptions().export(export))).hasMessage("the model broke");
    assertThat(store.count()).isEqualTo(49);
    assertThat(export).doesNotExist();

    RunReport rest = run(new RunOptions());
    assertThat(rest.count(Count.EMBEDDED)).isEqualTo(FILES - 49);
    assertThat(store.count()).isEqualTo(FILES);
  }

  @Test
  void aStoppedRunStoresWhatItHas() {
    beforeBatch =
        () -> {
          while (batches.get() > 20 && !Thread.currentThread().isInterrupted()) {
            java.util.concurrent.locks.LockSupport.park();
          }
        };
    RunReport report =
        run(new RunOptions().export(folder.resolve("x.jsonl")).stopWhen(() -> batches.get() > 20));
    assertThat(folder.resolve("x.jsonl")).content().hasLineCount(20);
    assertThat(report.problems()).singleElement().asString().contains("stopped");
    assertThat(report.count(Count.EMBEDDED)).isEqualTo(20).isEqualTo(store.count());
  }

  @Test
  @org.junit.jupiter.api.Timeout(60)
  void rowsAreFlushedByAgeWhileNoMoreArrive() {
    WritableStore real = store;
    store =
        (WritableStore)
            java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {WritableStore.class},
                (proxy, method, arguments) ->
                    method.getName().equals("flushInterval")
                        ? Duration.ofMillis(50)
                        : method.invoke(real, arguments));
    beforeBatch =
        () -> {
          while (batches.get() == 5
              && real.count() < 4
              && !Thread.currentThread().isInterrupted()) {
            Thread.onSpinWait();
          }
        };
    assertThat(run(new RunOptions()).count(Count.EMBEDDED)).isEqualTo(FILES);
  }

  @Test
  void shardsThatRunAtOnceMustShareAModel() {
    StateFolder state = new StateFolder(folder, "store");
    VectorSpace other = new VectorSpace("other", "sha256:other", "1", "", 2);
    try (RunState second = RunState.locked(state, new Shard(1, 2))) {
      try (RunState first = RunState.locked(state, new Shard(0, 2))) {
        first.claim(new CountingEncoder().space(), store.info());
        assertThatThrownBy(() -> second.claim(other, store.info()))
            .hasMessageContaining("same --model");
      }
      second.claim(other, store.info());
    }
  }

  @Test
  void anIncompleteScanFailsTheRunAndCallsNothingMissing() {
    store.replace(
        "/in/locked/x.png", List.of(new Row("/in/locked/x.png", new float[] {1, 0}, Values.NONE)));
    store.flush();
    folderUnreadable = true;
    RunReport report = run(new RunOptions());
    assertThat(report.problems()).singleElement().asString().contains("incomplete");
    assertThat(report.count(Count.EMBEDDED)).isEqualTo(FILES);
    assertThat(report.count(Count.MISSING)).isZero();
  }

  @Test
  void aSecondRunOnTheSameShardIsRefused() {
    RunState first = RunState.locked(new StateFolder(folder, "store"), Shard.WHOLE);
    assertThatThrownBy(() -> run(new RunOptions())).hasMessageContaining("another run");
    RunState.locked(new StateFolder(folder, "store"), new Shard(1, 2)).close();
    first.close();
    assertThat(run(new RunOptions()).problems()).isEmpty();
  }

  @Test
  void aFileRemovedDuringTheRunFailsAlone() {
    vanished = "/in/7.png";

    RunReport report = run(new RunOptions());

    assertThat(report.failures()).containsExactly(new RunReport.Failure(vanished, "no such file"));
    assertThat(store.count()).isEqualTo(FILES - 1);
  }

  @Test
  void pruningLooksOnceMoreAtEachFileAndAtTheVolume() {
    Stream.of("/in/back.png", "/in/gone.png")
        .forEach(
            path -> store.replace(path, List.of(new Row(path, new float[] {1, 0}, Values.NONE))));
    store.flush();

    isGone = path -> true;
    assertThat(run(new RunOptions().prune(true)).problems())
        .anyMatch(problem -> problem.contains("mounted"));
    assertThat(store.count()).isEqualTo(FILES + 2);

    isGone = "/in/gone.png"::equals;
    assertThat(run(new RunOptions().prune(true)).count(Count.DELETED)).isOne();
    assertThat(store.find(List.of("/in/back.png", "/in/gone.png"), Detail.VERSION))
        .extracting(Row::key)
        .containsExactly("/in/back.png");
  }

  public static byte[] png(int colour) {
    BufferedImage picture = new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB);
    picture.setRGB(0, 0, colour);
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    try {
      ImageIO.write(picture, "png", new MemoryCacheImageOutputStream(png));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return png.toByteArray();
  }

  private final class MadeUpFiles implements Source {
    @Override
    public List<String> roots() {
      return List.of("/in/");
    }

    @Override
    public boolean covers(String path) {
      return true;
    }

    @Override
    public void scan(Visitor visitor) throws InterruptedException {
      for (int i = 0; i < FILES; i++) {
        visitor.item(new Item("/in/" + i + ".png", new Version(1, 1), true));
      }
      if (folderUnreadable) {
        visitor.unreadable("/in/locked", "permission denied");
      }
    }

    @Override
    public Opener opener(String path) {
      return (maxBytes, validator) -> Optional.of(new Opener.Opened(read(path), ""));
    }

    byte[] read(String path) {
      if (path.equals(vanished)) {
        throw new ImgestException(ErrorCode.SOURCE_UNAVAILABLE, "no such file");
      }
      return png(Integer.parseInt(path.replaceAll("\\D", "")));
    }

    @Override
    public Collection<String> namedItems() {
      return List.of();
    }

    @Override
    public boolean isGone(String path) {
      return isGone.test(path);
    }

    @Override
    public String describe(String path) {
      return path;
    }
  }

  private final class CountingEncoder implements Encoder {
    @Override
    public VectorSpace space() {
      return new VectorSpace("counting", "none", "1", "", 2);
    }

    @Override
    public String device() {
      return "none";
    }

    @Override
    public int batchSize() {
      return 1;
    }

    @Override
    public int concurrency() {
      return 1;
    }

    @Override
    public Framing framing(int width, int height) {
      return new Framing(Framing.Span.whole(1), Framing.Span.whole(1), Framing.Filter.BILINEAR);
    }

    @Override
    public Input prepare(Pixels pixels) {
      return new Input() {};
    }

    @Override
    public List<float[]> embed(List<Input> batch) {
      float[] vector = Vectors.normalised(new float[] {1, batches.incrementAndGet()});
      beforeBatch.run();
      return List.<float[]>of(vector);
    }

    @Override
    public float[] embedText(String text) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
  }
}
