package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import imgest.cli.console.Console;
import imgest.cli.console.LineDisplay;
import imgest.cli.console.ProgressDisplay.Task;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.OffsetDateTime;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  @Test
  void aLogGetsAPlainLineNowAndThen() {
    AtomicLong clock = new AtomicLong();
    LineDisplay display =
        new LineDisplay(
            new PrintStream(err, true, UTF_8),
            clock::get,
            () -> OffsetDateTime.parse("2024-05-17T09:30:00.5+08:00"));
    for (int second = 0; second <= 15; second++) {
      clock.set(TimeUnit.SECONDS.toNanos(second));
      display.show(Task.EMBEDDING, 5L * second, 500);
    }
    assertThat(err.toString(UTF_8).lines())
        .containsExactly(
            "2024-05-17T09:30:00+08:00 Embedding: 50 of 500 images, 5.0 images/s, 0:01:30 left");
  }

  @Test
  void aTerminalGetsABarThatMakesRoomForMessages() {
    Console console =
        new Console(InputStream.nullInputStream(), OutputStream.nullOutputStream(), err, true);
    console.progress(Task.EMBEDDING, 0, 10);
    console.note("Failed: \033[31m.jpg");
    console.progress(Task.EMBEDDING, 20, 20);
    console.close();
    assertThat(err.toString(UTF_8))
        .contains("\r\033[KFailed: \\x1b[31m.jpg", "100%", "20/20", "/s")
        .endsWith("\n");
  }
}
