package imgest.cluster.ingest;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.row.Lookahead;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A task's items, made on a thread of their own as Spark takes them, and then its findings. So a
 * folder of any size passes through in bounded memory.
 */
final class TaskOutput extends Lookahead<Element> {
  private static final int CHUNK = 1024;

  final TaskFindings findings = new TaskFindings();

  private final BlockingQueue<Supplier<List<Element>>> chunks = new ArrayBlockingQueue<>(4);
  private final BooleanSupplier ended;
  private List<Element> filling = new ArrayList<>();
  private Iterator<Element> taking = Collections.emptyIterator();

  interface Producer {
    void fill(TaskOutput output) throws InterruptedException;
  }

  private TaskOutput(BooleanSupplier ended) {
    this.ended = ended;
  }

  static Iterator<Element> of(PartitionStep.Task task, Producer producer) {
    TaskOutput output = new TaskOutput(task.ended());
    Thread thread = new Thread(() -> output.produce(producer), "imgest-task-" + task.partition());
    thread.setDaemon(true);
    thread.start();
    return output.iterator();
  }

  void add(Element item) {
    findings.items.merge(item.kind(), 1L, Long::sum);
    filling.add(item);
    if (filling.size() == CHUNK) {
      List<Element> full = filling;
      filling = new ArrayList<>();
      hand(() -> full);
    }
  }

  private void produce(Producer producer) {
    try {
      producer.fill(this);
      filling.add(Element.of(findings));
      hand(() -> filling);
      hand(List::of);
    } catch (InterruptedException | RuntimeException | Error e) {
      if (!ended.getAsBoolean()) {
        hand(
            () -> {
              throw e instanceof ImgestException known
                  ? known
                  : new IllegalStateException(e.toString());
            });
      }
    }
  }

  private void hand(Supplier<List<Element>> chunk) {
    try {
      while (!chunks.offer(chunk, 1, TimeUnit.SECONDS)) {
        requireWanted();
      }
    } catch (InterruptedException e) {
      throw stopped();
    }
  }

  @Override
  protected @Nullable Element fetch() {
    try {
      while (!taking.hasNext()) {
        requireWanted();
        Supplier<List<Element>> chunk = chunks.poll(1, TimeUnit.SECONDS);
        if (chunk != null) {
          taking = chunk.get().iterator();
          if (!taking.hasNext()) {
            return null;
          }
        }
      }
      return taking.next();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw stopped();
    }
  }

  private void requireWanted() {
    if (ended.getAsBoolean()) {
      throw stopped();
    }
  }

  static ImgestException stopped() {
    return new ImgestException(ErrorCode.INTERRUPTED, "The task was stopped.");
  }

  @Override
  public void close() {}
}
