package imgest.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.api.Cursor;
import imgest.api.RunOptions;
import imgest.media.Decoding;
import imgest.media.Framing;
import imgest.media.Part;
import imgest.row.Item;
import imgest.row.Version;
import imgest.run.PipelineTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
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
    return new Content(new Item("/a.png", new Version(1, 1), true), PipelineTest.png(colour));
  }

  private static void decode(CrashGuard guard, Content content) {
    decode(guard, content, (width, height) -> TINY);
  }

  private static void decode(
      CrashGuard guard, Content content, BiFunction<Integer, Integer, Framing> framer) {
    try (Cursor<Part> parts = guard.parts(content, new Decoding(framer, new RunOptions()))) {
      assertThat(parts.iterator().next().picture().width()).isOne();
    }
  }

  /** Keeps the state folder as it is in the middle of a decode. */
  @BeforeEach
  void dieWhileDecoding() {
    try (CrashGuard guard = new CrashGuard(running, SEGFAULT)) {
      decode(
          guard,
          picture(1),
          (width, height) -> {
            try {
              org.apache.commons.io.file.PathUtils.copyDirectory(running, afterCrash);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
            return TINY;
          });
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
    try (CrashGuard guard = new CrashGuard(afterCrash)) {
      decode(guard, picture(1));
    }

    assertThat(afterCrash).isEmptyDirectory();
  }
}
