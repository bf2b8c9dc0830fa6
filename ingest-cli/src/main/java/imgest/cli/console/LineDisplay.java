package imgest.cli.console;

import imgest.plan.Task;
import java.io.PrintStream;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Progress for a log: a plain line now and then, which starts with the time. */
public final class LineDisplay implements ProgressDisplay {
  private static final Duration EVERY = Duration.ofSeconds(10);

  private final PrintStream err;
  private final LongSupplier nanoClock;
  private final Supplier<OffsetDateTime> wallClock;
  private @Nullable Task task;
  private long started;
  private long doneAtStart;
  private long printed;

  public LineDisplay(PrintStream err, LongSupplier nanoClock, Supplier<OffsetDateTime> wallClock) {
    this.wallClock = wallClock;
    this.err = err;
    this.nanoClock = nanoClock;
  }

  @Override
  public void show(Task current, long done, long total) {
    long now = nanoClock.getAsLong();
    double size = (double) current.unitSize();
    if (!current.equals(task)) {
      task = current;
      started = now;
      printed = now;
      doneAtStart = done;
      if (current.unitSize() > 1) {
        err.printf(
            Locale.ROOT,
            "%s %s (%.0f %s)%n",
            timestamp(),
            current.name(),
            total / size,
            current.unit());
      }
    } else if (now - printed >= EVERY.toNanos()) {
      printed = now;
      double rate = (done - doneAtStart) / ((now - started) / 1e9);
      err.printf(
          Locale.ROOT,
          "%s %s: %.0f of %.0f %s, %.1f %s/s, %s left%n",
          timestamp(),
          current.name(),
          done / size,
          total / size,
          current.unit(),
          rate / size,
          current.unit(),
          rate == 0 ? "unknown time" : clock((long) ((total - done) / rate)));
    }
  }

  private String timestamp() {
    return wallClock
        .get()
        .truncatedTo(ChronoUnit.SECONDS)
        .format(DateTimeFormatter.ISO_OFFSET_DATE_TIME);
  }

  private static String clock(long seconds) {
    return String.format(
        Locale.ROOT, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }
}
