package imgest.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.media.Framing;
import imgest.plan.Task;
import imgest.row.Item;
import imgest.row.Version;
import imgest.run.PipelineTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class CrashGuardTest {
  private static final DecodeTrial SEGFAULT = new DecodeTrial(List.of("sh", "-c", "kill -SEGV $$"));
  private static final Framing TINY =
      new Framing(Framing.Span.whole(1), Framing.Span.whole(1), Framing.Filter.BILINEAR);

  @TempDir Path running;
  @TempDir Path afterCrash;

  private static Content picture(int colour) {
    return new Content(
        new Task(new Item("/a.png", new Version(1, 1), true), false),
        PipelineTest.png(colour),
        () -> {});
  }

  private static void decode(CrashGuard guard, Content content) {
    try (CrashGuard.Post post = guard.newPost()) {
      post.decode(content, (width, height) -> TINY, 100);
    }
  }

  /** Keeps the state folder as it is in the middle of a decode. */
  @BeforeEach
  void dieWhileDecoding() {
    try (CrashGuard.Post post = new CrashGuard(running, SEGFAULT).newPost()) {
      post.decode(
          picture(1),
          (width, height) -> {
            try {
              org.apache.commons.io.file.PathUtils.copyDirectory(running, afterCrash);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
            return TINY;
          },
          100);
    }
    assertThat(running).isEmptyDirectory();
  }

  @Test
  void aFileThatCrashesAgainFailsAlone() {
    CrashGuard guard = new CrashGuard(afterCrash, SEGFAULT);

    assertThatThrownBy(() -> decode(guard, picture(1))).hasMessage("it crashes the decoder");
    decode(guard, picture(2));
  }

  @Test
  void aFileThatWasOnlyThereAtAKillIsCleared() {
    decode(new CrashGuard(afterCrash, DecodeTrial.inAnotherJvm()), picture(1));

    assertThat(afterCrash).isEmptyDirectory();
  }
}
