package imgest.embed;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The threads of one run. The first to fail is remembered, and none outlives {@link #close}. */
final class StageThreads implements AutoCloseable {
  private final List<Thread> threads = new ArrayList<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private volatile boolean dismissed;

  interface Job {
    void run() throws InterruptedException;
  }

  /** Starts threads that each do the job, and then tell the queues that they feed. */
  void start(String name, int count, Job job, StageQueue<?>... outputs) {
    List.of(outputs).forEach(output -> output.addProducers(count));
    for (int i = 0; i < count; i++) {
      Thread thread = new Thread(() -> work(job, outputs), "imgest-" + name + "-" + i);
      threads.add(thread);
      thread.start();
    }
  }

  private void work(Job job, StageQueue<?>... outputs) {
    try {
      job.run();
    } catch (InterruptedException | RuntimeException | Error e) {
      if (!dismissed) {
        failure.compareAndSet(null, e);
      }
    } finally {
      List.of(outputs).forEach(StageQueue::producerFinished);
    }
  }

  boolean hasFailed() {
    return failure.get() != null;
  }

  void rethrow() {
    Throwable error = failure.get();
    if (error instanceof RuntimeException unchecked) {
      throw unchecked;
    }
    if (error instanceof Error fatal) {
      throw fatal;
    }
    if (error != null) {
      throw new IllegalStateException(error);
    }
  }

  /** Waits even if interrupted: a thread inside the model would crash the process were it freed. */
  @Override
  public void close() {
    dismissed = true;
    threads.forEach(Thread::interrupt);
    boolean interrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
