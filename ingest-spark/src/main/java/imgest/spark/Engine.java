package imgest.spark;

import static java.util.Objects.requireNonNull;

import imgest.bridge.SparkEngine;
import java.io.PrintStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.Partitioner;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.JavaConverters;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** Datasets as RDDs. */
final class Engine implements SparkEngine, AutoCloseable {
  private static final long ROUND_MS = 50;

  private @Nullable SparkSession session;

  @Override
  public List<String> start(Map<String, String> settings) {
    SparkConf conf = new SparkConf().setIfMissing("spark.app.name", "imgest");
    settings.forEach(conf::setIfMissing);
    session = SparkSession.builder().config(conf).getOrCreate();
    // Doris's times have no zone, and a day is a day in UTC.
    session.conf().set("spark.sql.session.timeZone", "UTC");
    return settings.keySet().stream()
        .filter(name -> !conf.get(name).equals(settings.get(name)))
        .toList();
  }

  SparkSession session() {
    return requireNonNull(session);
  }

  @Override
  public Optional<String> setting(String name) {
    return session().conf().contains(name)
        ? Optional.of(session().conf().get(name))
        : Optional.empty();
  }

  @Override
  public int parallelism() {
    int cores = session().sparkContext().getConf().getInt("spark.task.cpus", 1);
    return Math.max(1, session().sparkContext().defaultParallelism() / cores);
  }

  @SuppressWarnings("unchecked")
  static JavaRDD<Object[]> rdd(Object dataset) {
    return (JavaRDD<Object[]>) dataset;
  }

  @Override
  public Object of(List<Object[]> items, int partitions) {
    return JavaSparkContext.fromSparkContext(session().sparkContext())
        .parallelize(new ArrayList<>(items), partitions);
  }

  @Override
  public Object map(Object dataset, byte[] step) {
    return rdd(dataset)
        .mapPartitions(
            items -> {
              TaskContext task = TaskContext.get();
              return Main.IMGEST.work(
                  step,
                  items,
                  task.partitionId(),
                  task.cpus(),
                  () -> task.isInterrupted() || task.isCompleted());
            });
  }

  @Override
  public Object shuffle(Object dataset, int partitions) {
    return rdd(dataset)
        .mapToPair(item -> new Tuple2<>((Integer) item[PARTITION], item))
        .partitionBy(new AsNamed(partitions))
        .values();
  }

  private static final class AsNamed extends Partitioner {
    private static final long serialVersionUID = 1L;

    private final int partitions;

    AsNamed(int partitions) {
      this.partitions = partitions;
    }

    @Override
    public int numPartitions() {
      return partitions;
    }

    @Override
    public int getPartition(Object key) {
      return (Integer) key;
    }
  }

  @Override
  public Object union(Object one, Object other) {
    return rdd(one).union(rdd(other));
  }

  @Override
  public Object keep(Object dataset) {
    return rdd(dataset).persist(StorageLevel.DISK_ONLY());
  }

  @Override
  public Object select(Object dataset, String kind) {
    return rdd(dataset).filter(item -> kind.equals(item[KIND]));
  }

  /** A result that the driver has is not computed again when its executor dies. */
  @Override
  public boolean run(Object dataset, Consumer<Object[]> results, BooleanSupplier stopped) {
    BlockingQueue<List<Object[]>> ended = new LinkedBlockingQueue<>();
    List<Object> partitions =
        IntStream.range(0, rdd(dataset).getNumPartitions())
            .<Object>mapToObj(index -> index)
            .toList();
    SimpleFutureAction<BoxedUnit> job =
        session()
            .sparkContext()
            .submitJob(
                rdd(dataset).rdd(),
                new Gather(),
                JavaConverters.asScalaBuffer(partitions),
                (partition, items) -> {
                  ended.add(items);
                  return BoxedUnit.UNIT;
                },
                () -> BoxedUnit.UNIT);
    try {
      while (!(job.isCompleted() && ended.isEmpty()) && !stopped.getAsBoolean()) {
        Optional.ofNullable(ended.poll(ROUND_MS, TimeUnit.MILLISECONDS))
            .ifPresent(items -> items.forEach(results));
      }
      if (stopped.getAsBoolean()) {
        return false;
      }
      job.value().get().get();
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      if (!job.isCompleted()) {
        job.cancel();
      }
    }
  }

  private static final class Gather
      extends AbstractFunction1<scala.collection.Iterator<Object[]>, List<Object[]>>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    @Override
    public List<Object[]> apply(scala.collection.Iterator<Object[]> items) {
      List<Object[]> all = new ArrayList<>();
      JavaConverters.asJavaIterator(items).forEachRemaining(all::add);
      return all;
    }
  }

  @Override
  public Iterator<Object[]> stream(Object dataset) {
    return rdd(dataset).toLocalIterator();
  }

  @Override
  public void close() {
    if (session != null) {
      if (session.sparkContext().master().startsWith("local-cluster")) {
        muteWorkersCleanup();
      }
      session.stop();
    }
  }

  /**
   * Such a cluster's workers are in this process. One that is stopped while it deletes its scratch
   * folders prints a harmless stack trace, past Spark's logging.
   */
  private static void muteWorkersCleanup() {
    System.setErr(
        new PrintStream(System.err, true) {
          @Override
          public void println(@Nullable Object line) {
            if (!Thread.currentThread().getName().equals("worker-cleanup-thread")) {
              super.println(line);
            }
          }
        });
  }
}
