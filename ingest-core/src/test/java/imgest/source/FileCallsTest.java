package imgest.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.api.RunOptions;
import imgest.row.Item;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class FileCallsTest {
  @TempDir Path root;
  private final CompletableFuture<Boolean> volumeIsBack = new CompletableFuture<>();

  private static FileCalls within(String seconds) {
    return new FileCalls(Map.of(FileCalls.VARIABLE, seconds));
  }

  /** Also shows that calls work again once the blocked ones return. */
  @AfterEach
  void unblock() throws InterruptedException {
    volumeIsBack.complete(true);
    while (within("60").foldersAmong(List.of(root)).isEmpty()) {
      Thread.sleep(10);
    }
  }

  @Test
  void aSlowReadThatMovesIsNotCutOff() throws Exception {
    Path pipe = root.resolve("slow.png");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    FutureTask<byte[]> read = new FutureTask<>(() -> LocalFiles.read(pipe, 100, within("2")));
    new Thread(read).start();
    try (OutputStream out = Files.newOutputStream(pipe)) {
      for (int i = 0; i < 30; i++) {
        out.write(i);
        Thread.sleep(100);
      }
    }
    assertThat(read.get()).hasSize(30).endsWith(29);
  }

  @Test
  void blockedThreadsAreBoundedForOnePathAndForAll() {
    AtomicInteger started = new AtomicInteger();
    FileCalls.Call<Boolean> blocking =
        progress -> {
          started.incrementAndGet();
          return volumeIsBack.join();
        };
    FileCalls calls = within("0.001");
    for (int i = 0; i < FileCalls.MAX_STUCK_ON_A_PATH; i++) {
      assertThatThrownBy(() -> calls.call("one", blocking)).hasMessageContaining("no answer");
    }
    assertThatThrownBy(() -> calls.call("one", blocking)).hasMessageContaining("reads of it");
    for (int i = 0; i < FileCalls.MAX_STUCK; i++) {
      Integer path = i;
      assertThatThrownBy(() -> calls.call(path, blocking)).isInstanceOf(FileCalls.Stalled.class);
    }
    assertThatThrownBy(() -> calls.call("new", blocking)).hasMessageContaining("256 earlier");
    assertThat(started).hasValueLessThanOrEqualTo(FileCalls.MAX_STUCK);
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().equals("file-call"))
        .isNotEmpty()
        .allMatch(Thread::isDaemon);
  }

  @Test
  void aScanNamesABlockedEntryAndABlockedFolderAndGoesOn() throws Exception {
    for (String name : List.of("a.png", "blob", "z.png", "stale/b.png", "well/c.png")) {
      Files.createDirectories(root.resolve(name).getParent());
      Files.writeString(root.resolve(name), name);
    }
    FileFilter filter =
        new FileFilter(new RunOptions().allFiles(true), start -> volumeIsBack.join());
    List<String> heard = new ArrayList<>();

    new FolderSource(List.of(root), List.of(), PathMap.NONE, filter, within("1"))
        .entering(
            folder -> {
              if (folder.endsWith("stale")) {
                volumeIsBack.join();
              }
            })
        .scan(
            new Source.Visitor() {
              @Override
              public void item(Item file) {
                heard.add(Path.of(file.key()).getFileName().toString());
              }

              @Override
              public void unreadable(String path, String reason) {
                assertThat(reason).startsWith("no answer for 1 s");
                heard.add("blocked " + Path.of(path).getFileName());
              }
            });

    assertThat(heard)
        .containsExactlyInAnyOrder("a.png", "z.png", "c.png", "blocked blob", "blocked stale");
  }

  @Test
  void aFailureOfTheCallItselfComesThrough() {
    assertThatThrownBy(() -> within("60").attributes(root.resolve("absent")))
        .isInstanceOf(IOException.class)
        .hasMessageEndingWith("absent");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "0.000", "-1", "soon", "1e99"})
  void aDeadlineMustBeSomeSeconds(String typed) {
    assertThatThrownBy(() -> within(typed)).hasMessageContaining("IMGEST_READ_TIMEOUT=" + typed);
  }
}
