package imgest.flink;

import java.io.File;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Ends a running job. A sink commits only at a checkpoint, so the job is stopped at a savepoint.
 */
final class JobStop {
  /** Together they are less than the command waits after a signal. */
  private static final long SAVEPOINT_SECONDS = 13;

  private static final long CANCEL_SECONDS = 5;

  private final boolean writesNothing;
  private final Optional<String> usersFolder;
  private @Nullable String savepoint;

  JobStop(boolean writesNothing, Configuration settings) {
    this.writesNothing = writesNothing;
    this.usersFolder = settings.getOptional(CheckpointingOptions.SAVEPOINT_DIRECTORY);
  }

  /** Returns null if there was none, and an empty text if it was not kept. */
  @Nullable String savepoint() {
    return savepoint;
  }

  /**
   * A batch job has no savepoints, and one that is failing cannot take any. Those are cancelled.
   */
  void end(JobClient job) {
    File scratch =
        new File(System.getProperty("java.io.tmpdir"), "imgest-savepoint-" + job.getJobID());
    if (!writesNothing) {
      savepoint =
          await(
                  () ->
                      job.stopWithSavepoint(
                          false,
                          usersFolder.orElse(scratch.toURI().toString()),
                          SavepointFormatType.NATIVE),
                  SAVEPOINT_SECONDS)
              .map(path -> usersFolder.isPresent() ? path : "")
              .orElse(null);
      FileUtils.deleteDirectoryQuietly(scratch);
    }
    if (savepoint == null && !cancel(job)) {
      throw new IllegalStateException(
          "it was not confirmed cancelled, and may still run as " + job.getJobID());
    }
  }

  /** Returns whether Flink confirmed it. */
  static boolean cancel(JobClient job) {
    return await(() -> job.cancel().thenApply(done -> true), CANCEL_SECONDS).isPresent();
  }

  private static <T> Optional<T> await(Supplier<Future<T>> request, long seconds) {
    try {
      return Optional.of(request.get().get(seconds, TimeUnit.SECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    } catch (ExecutionException | TimeoutException | IllegalStateException e) {
      return Optional.empty();
    }
  }
}
