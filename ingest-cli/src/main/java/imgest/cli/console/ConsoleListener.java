package imgest.cli.console;

import imgest.api.Listener;
import imgest.api.RunReport;
import imgest.cli.common.Fields;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Prints what the library says. With {@code --json}, files' fates also go to standard output. */
public record ConsoleListener(
    Console console, boolean json, StopSignal stop, ProgressDisplay.@Nullable Task task)
    implements Listener {
  /** Configuration files arrive too fast to be worth a line. */
  private static final long SMALL_DOWNLOAD = 1_000_000;

  /** Makes a listener whose progress, if it is shown, is that of embedding. */
  public ConsoleListener(Console console, boolean json, StopSignal stop, boolean showsProgress) {
    this(console, json, stop, showsProgress ? ProgressDisplay.Task.EMBEDDING : null);
  }

  @Override
  public void notice(String message) {
    console.notice(message);
  }

  @Override
  public void warning(String message) {
    console.note("Warning: " + message);
  }

  @Override
  public void downloading(String file, long done, long total) {
    if (total > SMALL_DOWNLOAD) {
      console.progress(ProgressDisplay.Task.download(file), done, total);
    }
  }

  @Override
  public void progress(long done, long total) {
    stop.arm();
    if (task != null) {
      console.progress(task, done, total);
    }
  }

  @Override
  public void failed(String path, String reason) {
    console.note("Failed: " + path + ": " + reason);
    if (json) {
      console.json("failed", Fields.of("path", path, "reason", reason));
      console.flush();
    }
  }

  @Override
  public void skipped(String path, RunReport.Skipped kind) {
    if (json) {
      console.json(
          "skipped", Fields.of("path", path, "kind", kind.name().toLowerCase(Locale.ROOT)));
    }
  }

  @Override
  public void planned(String path, String reason) {
    if (json) {
      console.json("planned", Fields.of("path", path, "reason", reason));
    } else {
      console.line(reason + "\t" + path);
    }
  }
}
