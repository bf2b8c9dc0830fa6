package imgest.source;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.Shard;
import imgest.row.Item;
import imgest.row.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderSourceTest {
  private static final FileCalls CALLS = new FileCalls(Map.of());

  @TempDir Path root;
  private final List<String> skipped = new ArrayList<>();

  @BeforeEach
  void files() throws IOException {
    for (String name :
        List.of(
            "a.JPG",
            "b.jpeg",
            "notes.txt",
            "2024/c.Png",
            "2024/raw/d.jpg",
            "2024-old/图 \"e\".jpg")) {
      Files.createDirectories(root.resolve(name).getParent());
      Files.writeString(root.resolve(name), name);
    }
  }

  private List<Item> scan(Source source) throws InterruptedException {
    List<Item> found = new ArrayList<>();
    source.scan(
        new Source.Visitor() {
          @Override
          public void item(Item file) {
            assertThat(source.covers(file.key())).isTrue();
            found.add(file);
          }

          @Override
          public void emptyFolder(String prefix) {
            throw new AssertionError(prefix);
          }

          @Override
          public void danglingLink(String prefix) {
            throw new AssertionError(prefix);
          }

          @Override
          public void skipped(String path, RunReport.Skipped kind) {
            assertThat(source.covers(path)).isFalse();
            skipped.add(path);
          }

          @Override
          public void unreadable(String path, String reason) {
            throw new AssertionError(path + ": " + reason);
          }
        });
    return found;
  }

  private List<String> names(RunOptions options, Path... roots) throws InterruptedException {
    return scan(
            new FolderSource(
                List.of(roots),
                List.of(),
                PathMap.NONE,
                new FileFilter(options, start -> false),
                CALLS))
        .stream()
        .map(file -> root.relativize(Path.of(file.key())).toString())
        .sorted()
        .toList();
  }

  @Test
  void findsImagesInAnyCaseOnceThoughRootsOverlap() throws Exception {
    assertThat(names(new RunOptions(), root.resolve("2024/raw/.."), root, root))
        .containsExactly("2024-old/图 \"e\".jpg", "2024/c.Png", "2024/raw/d.jpg", "a.JPG", "b.jpeg");
    assertThat(skipped).containsExactly(root.resolve("notes.txt").toString());
  }

  @Test
  void linksKeepTheirOwnPathAndLoopsEnd() throws Exception {
    Files.createSymbolicLink(root.resolve("2024/raw/up"), root.resolve("2024"));
    Files.createSymbolicLink(root.resolve("link"), root.resolve("2024"));
    assertThat(names(new RunOptions(), root.resolve("link")))
        .containsExactly("link/c.Png", "link/raw/d.jpg");
  }

  @ParameterizedTest
  @CsvSource({
    "*.png, , 2024/c.Png",
    "2024/, raw, 2024/c.Png",
    "2024/**, *.PNG, 2024/raw/d.jpg",
    "**/*.jpg, 2024-*, 2024/raw/d.jpg a.JPG",
    "./a.jpg, , a.JPG"
  })
  void globsReadAsPeopleExpect(String include, String exclude, String expected) throws Exception {
    RunOptions options =
        new RunOptions().include(include).exclude(requireNonNullElse(exclude, "nothing"));
    assertThat(names(options, root)).containsExactly(expected.split(" "));
  }

  @Test
  void shardsSplitTheFilesWithNoneLeftOut() throws Exception {
    for (int i = 0; i < 60; i++) {
      Files.createFile(root.resolve(i + ".png"));
    }
    List<String> all = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      List<String> part = names(new RunOptions().shard(new Shard(i, 3)), root);
      assertThat(part).isNotEmpty();
      all.addAll(part);
    }
    assertThat(all).containsExactlyInAnyOrderElementsOf(names(new RunOptions(), root));
  }

  @Test
  void aPathMapTranslatesWholeSegmentsBothWays() throws Exception {
    Files.setLastModifiedTime(root.resolve("2024/c.Png"), FileTime.fromMillis(1234));
    PathMap map = PathMap.NONE.with(root.resolve("2024"), "/Volumes/y");
    Source source =
        new FolderSource(
            List.of(root), List.of(), map, new FileFilter(new RunOptions(), start -> false), CALLS);

    assertThat(source.roots()).containsExactly(root + "/", "/Volumes/y/");
    assertThat(scan(source))
        .contains(new Item("/Volumes/y/c.Png", new Version(10, 1234), true))
        .anyMatch(file -> file.key().startsWith(root + "/2024-old/"));
    assertThat(source.opener("/Volumes/y/c.Png").open(100, "").orElseThrow().bytes())
        .asString()
        .isEqualTo("2024/c.Png");
  }

  /** Each look into a file waits for the others, which a scan on one thread would never bring. */
  @Test
  @org.junit.jupiter.api.Timeout(60)
  void foldersAreScannedAtOnce() throws Exception {
    int folders = 8;
    for (int i = 0; i < folders; i++) {
      Files.writeString(Files.createDirectories(root.resolve("many/" + i)).resolve("blob"), "");
    }
    Phaser meeting = new Phaser(folders);
    FileFilter filter =
        new FileFilter(
            new RunOptions().allFiles(true), start -> meeting.arriveAndAwaitAdvance() > 0);

    assertThat(
            scan(
                new FolderSource(
                    List.of(root.resolve("many")), List.of(), PathMap.NONE, filter, CALLS)))
        .hasSize(folders);
  }

  @Test
  void aFaultOnAScanningThreadFailsTheScan() {
    FileFilter filter =
        new FileFilter(
            new RunOptions().allFiles(true),
            start -> {
              throw new IllegalStateException("broken");
            });

    assertThatThrownBy(
            () -> scan(new FolderSource(List.of(root), List.of(), PathMap.NONE, filter, CALLS)))
        .hasMessage("broken");
  }
}
