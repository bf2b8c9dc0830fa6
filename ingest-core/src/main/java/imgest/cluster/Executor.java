package imgest.cluster;

import imgest.Imgest;
import imgest.ImgestBuilder;
import imgest.api.RunOptions;
import imgest.api.settings.Setting;
import imgest.api.settings.Setting.Group;
import imgest.api.settings.Settings;
import imgest.io.CarriedFailure;
import imgest.run.Ingestion;
import imgest.run.Wiring;
import imgest.source.Locations;
import imgest.source.Roots;
import imgest.source.Storage;
import imgest.store.StoreLocation;
import imgest.store.StoreRecord;
import imgest.store.VectorStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Spliterators;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the tasks of one job share in one process: the model, the connections and a state folder.
 */
public final class Executor {
  private static final Map<String, Executor> BY_JOB = new ConcurrentHashMap<>();

  final Job job;
  final RunOptions options;
  final Roots roots;

  private final ImgestBuilder builder;
  private final Path state;
  private final Wiring reading;
  private final Queue<Ingestion> idle = new ConcurrentLinkedQueue<>();
  private @Nullable Wiring writing;

  private Executor(Job job, PartitionStep.Task task) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(job.variables());
    this.job = job;
    Settings settings =
        job.settings()
            .completed(
                Setting.in(Group.COLUMNS, Group.STORE, Group.S3, Group.MODEL, Group.LOAD),
                setting -> setting.variableIn(environment))
            // The driver has read it, and sent the password.
            .with(Setting.PASSWORD_FILE, null);
    this.options = new RunOptions(settings);
    this.state = temporaryFolder();
    this.builder =
        Imgest.builder()
            .environment(environment)
            .with(settings)
            .stateDir(state)
            .threads(task.cores());
    this.reading = builder.store(job.store().isEmpty() ? state.toString() : job.store()).wiring();
    this.roots = reading.source(job.roots().stream().map(Locations::of).toList(), options);
  }

  static Executor of(Job job, PartitionStep.Task task) {
    return BY_JOB.computeIfAbsent(job.runId(), id -> new Executor(job, task));
  }

  /** Does one task. */
  public static Iterator<Object[]> work(
      byte[] step, Iterator<Object[]> items, int partition, int cores, BooleanSupplier ended) {
    Iterator<Element> results =
        CarriedFailure.during(
            () ->
                SerializationUtils.<PartitionStep>deserialize(step)
                    .apply(
                        mapped(items, Element::new),
                        new PartitionStep.Task(partition, cores, ended)));
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return CarriedFailure.during(results::hasNext);
      }

      @Override
      public Object[] next() {
        return results.next().cells();
      }
    };
  }

  static <A, B> Iterator<B> mapped(Iterator<A> items, Function<A, B> change) {
    return StreamSupport.stream(Spliterators.spliteratorUnknownSize(items, 0), false)
        .map(change)
        .iterator();
  }

  private static Path temporaryFolder() {
    try {
      Path folder = Files.createTempDirectory("imgest-executor-");
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(folder.toFile())));
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Storage storage() {
    return reading.storage();
  }

  /** An embedded store that this machine cannot see looks empty, which only costs work. */
  Optional<VectorStore> open(StoreLocation.Access access) {
    return reading.location().open(access);
  }

  /** Lends a pipeline's state to one task. The store's record is the driver's. */
  <T> T withIngestion(Map<String, String> record, Function<Ingestion, T> work) {
    Ingestion ingestion = idle.poll();
    if (ingestion == null) {
      ingestion =
          new Ingestion(
              writing(record).withState(state.resolve(UUID.randomUUID().toString())), options);
    }
    try {
      ingestion.state().load(Optional.empty());
      return work.apply(ingestion);
    } finally {
      idle.add(ingestion);
    }
  }

  private synchronized Wiring writing(Map<String, String> fields) {
    if (writing == null) {
      StoreRecord record = StoreRecord.fromFields(fields, job.store());
      Wiring wiring = builder.model(record.space().model()).wiring().vouchedFor(record.space());
      writing = job.loadsIntoDoris() ? wiring : wiring.at(new Elsewhere(job.runId(), record));
    }
    return writing;
  }
}
