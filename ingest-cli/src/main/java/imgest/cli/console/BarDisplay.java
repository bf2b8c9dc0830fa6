package imgest.cli.console;

import java.io.PrintStream;
import java.text.DecimalFormat;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Progress for a terminal: one line, drawn over and over. */
final class BarDisplay implements ProgressDisplay {
  private static final int WIDTH = 79;
  private static final int REDRAW_MILLIS = 250;
  private static final String CLEAR_LINE = "\r\033[K";

  private final PrintStream err;
  private @Nullable Task task;
  private @Nullable ProgressBar bar;

  BarDisplay(PrintStream err) {
    this.err = err;
  }

  @Override
  public void show(Task current, long done, long total) {
    if (bar == null || !current.equals(task)) {
      end();
      task = current;
      bar =
          new ProgressBarBuilder()
              .setTaskName(
                  current
                      .name()
                      .replace("Downloading ", "")
                      .replaceFirst(".*/", "")
                      .replaceFirst(".*: ", ""))
              .setInitialMax(total)
              .startsFrom(done, Duration.ZERO)
              .setUnit(current.unitSize() == 1 ? "" : current.unit(), current.unitSize())
              .setSpeedUnit(ChronoUnit.SECONDS)
              .showSpeed(new DecimalFormat("0.0"))
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(REDRAW_MILLIS)
              .continuousUpdate()
              .setConsumer(
                  new DelegatingProgressBarConsumer(line -> err.print(CLEAR_LINE + line), WIDTH))
              .build();
    }
    bar.maxHint(total).stepTo(done);
    if (current.unitSize() > 1 && done == total) {
      end();
    }
  }

  @Override
  public void makeRoom() {
    if (bar != null) {
      err.print(CLEAR_LINE);
    }
  }

  @Override
  public void end() {
    if (bar != null) {
      bar.close();
      err.println();
      bar = null;
    }
  }
}
