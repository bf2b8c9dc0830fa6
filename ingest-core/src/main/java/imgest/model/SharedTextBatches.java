package imgest.model;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * An encoder whose concurrent texts share batches, in order of arrival. It has no thread of its
 * own: a caller that finds the encoder free embeds the texts that are waiting. So a lone text never
 * waits for company.
 */
public final class SharedTextBatches extends ForwardingEncoder {
  private final Deque<Request> waiting = new ArrayDeque<>();
  private final int mostRunning;
  private int running;

  private static final class Request {
    final String text;
    final CompletableFuture<float[]> vector = new CompletableFuture<>();

    Request(String text) {
      this.text = text;
    }
  }

  /** Runs a batch for each core, or more if the encoder takes more, as a server may. */
  public SharedTextBatches(Encoder encoder, int cores) {
    super(encoder);
    this.mostRunning = Math.max(cores, encoder.concurrency());
  }

  @Override
  public float[] embedText(String text) {
    Request own = new Request(text);
    synchronized (this) {
      waiting.add(own);
    }
    for (List<Request> batch = next(own); !batch.isEmpty(); batch = next(own)) {
      run(batch);
    }
    try {
      return own.vector.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Waits until the request is answered, and then returns nothing, or until a batch can start. */
  private synchronized List<Request> next(Request own) {
    try {
      while (!own.vector.isDone() && (running >= mostRunning || !waiting.contains(own))) {
        wait();
      }
    } catch (InterruptedException e) {
      waiting.remove(own);
      Thread.currentThread().interrupt();
      throw new ImgestException(ErrorCode.INTERRUPTED, "The query was stopped.", e);
    }
    List<Request> batch = new ArrayList<>();
    if (!own.vector.isDone()) {
      // What waits is shared out among the free cores.
      int free = mostRunning - running;
      int size = Math.min(textBatchSize(), (waiting.size() + free - 1) / free);
      while (batch.size() < size) {
        batch.add(waiting.remove());
      }
      running++;
    }
    return batch;
  }

  private void run(List<Request> batch) {
    try {
      List<float[]> vectors = embedTexts(batch.stream().map(request -> request.text).toList());
      for (int i = 0; i < batch.size(); i++) {
        batch.get(i).vector.complete(vectors.get(i));
      }
    } catch (RuntimeException | Error e) {
      batch.forEach(request -> request.vector.completeExceptionally(e));
    } finally {
      synchronized (this) {
        running--;
        notifyAll();
      }
    }
  }
}
