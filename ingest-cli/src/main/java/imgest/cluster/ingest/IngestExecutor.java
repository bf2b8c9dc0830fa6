package imgest.cluster.ingest;

import imgest.api.Listener;
import imgest.api.RunOptions;
import imgest.api.Shard;
import imgest.api.settings.PortablePath;
import imgest.api.settings.Setting;
import imgest.api.settings.Setting.Group;
import imgest.api.settings.Settings;
import imgest.embed.Cores;
import imgest.io.CarriedFailure;
import imgest.model.Encoder;
import imgest.row.Schema;
import imgest.run.StoreLocations;
import imgest.settings.Configuration;
import imgest.source.Locations;
import imgest.source.PathMap;
import imgest.source.Roots;
import imgest.source.Storage;
import imgest.space.StoreModel;
import imgest.state.RunState;
import imgest.state.StateFolder;
import imgest.store.StoreLocation;
import imgest.store.StoreRecord;
import imgest.store.WritableStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterators;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the tasks of one job share in one process: the model, the connections and a state folder.
 */
public final class IngestExecutor {
  private static final Map<String, IngestExecutor> BY_JOB = new ConcurrentHashMap<>();

  final Job job;
  final RunOptions options;
  final Roots roots;

  final StoreLocation location;
  final PathMap paths;
  final Storage storage;
  final Cores cores;
  private final Path state;
  private final Function<String, Configuration> withModel;
  private @Nullable Encoder encoder;

  private IngestExecutor(Job job, PartitionStep.Task task) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(job.variables());
    this.job = job;
    Settings settings =
        job.settings()
            .completed(
                Setting.in(
                    Group.COLUMNS, Group.STORE, Group.S3, Group.WEB, Group.MODEL, Group.LOAD),
                setting -> setting.variableIn(environment))
            // The driver has read it, and sent the password.
            .with(Setting.PASSWORD_FILE, null);
    this.options = new RunOptions(settings);
    this.state = temporaryFolder();
    Settings own =
        settings
            .with(Setting.STATE_DIR, new PortablePath(state))
            .with(Setting.THREADS, task.cores())
            // An embedded store that this machine cannot see looks empty, which only costs work.
            .with(Setting.STORE, job.store().isEmpty() ? state.toString() : job.store());
    Configuration configuration = new Configuration(own, Listener.SILENT, environment);
    this.withModel =
        model -> new Configuration(own.with(Setting.MODEL, model), Listener.SILENT, environment);
    this.location = StoreLocations.parse(configuration);
    this.storage = configuration.openStorage();
    this.paths = configuration.pathMap();
    this.cores = new Cores(task.cores());
    this.roots =
        Roots.of(
            job.roots().stream().map(Locations::of).toList(),
            options,
            configuration.pathMap(),
            storage);
  }

  static IngestExecutor of(Job job, PartitionStep.Task task) {
    return BY_JOB.computeIfAbsent(job.runId(), id -> new IngestExecutor(job, task));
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

  /** Returns notes for one task, which runs beside others. */
  RunState newState() {
    return RunState.locked(new StateFolder(state, UUID.randomUUID().toString()), Shard.WHOLE);
  }

  /** Opens the table that the driver has prepared. An empty one may not state its width yet. */
  WritableStore openTable(StoreRecord table, Schema carried) {
    return location
        .openForWriting(carried)
        .orElseGet(() -> location.create(table.space(), table.dimension(), carried));
  }

  /**
   * Loads the model that the driver has found the table to hold, and checks this machine's copy.
   */
  synchronized Encoder encoder(StoreRecord table) {
    if (encoder == null) {
      StoreModel model =
          new StoreModel(withModel.apply(table.space().model()), job.store(), storage);
      encoder = model.loadRecorded(Optional.of(table.describe(job.store()))).encoder();
      encoder.loadImageTower();
    }
    return encoder;
  }
}
