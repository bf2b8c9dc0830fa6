package imgest.source;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.row.Item;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FolderNamesTest {
  @TempDir Path home;

  private Path picture(String folder) throws IOException {
    Path made = Files.createDirectories(home.resolve(folder));
    Files.writeString(made.resolve("p.png"), folder);
    return made;
  }

  private FolderSource source(RunOptions options, String root) {
    return new FolderSource(
        List.of(home.resolve(root)),
        List.of(),
        PathMap.NONE,
        new FileFilter(options, start -> false),
        new FileCalls(Map.of()));
  }

  /** Follows a scan of one level down, as a cluster does. */
  private List<String> names(FolderSource source) throws InterruptedException {
    List<String> names = new ArrayList<>();
    List<Path> plain = new ArrayList<>();
    List<Path> linked = new ArrayList<>();
    Source.Visitor visitor =
        new Source.Visitor() {
          @Override
          public void item(Item file) {
            names.add(home.relativize(Path.of(file.key())).toString());
          }

          @Override
          public void folder(Location folder) {
            plain.add(((Location.Local) folder).path());
          }

          @Override
          public void linkedFolder(Location folder) {
            linked.add(((Location.Local) folder).path());
          }
        };
    source.scan(visitor);
    while (!plain.isEmpty() || !linked.isEmpty()) {
      if (plain.isEmpty()) {
        plain.addAll(source.claim(linked, visitor));
        linked.clear();
      }
      FolderSource level = source.below(plain, true);
      plain.clear();
      level.scan(visitor);
    }
    return names.stream().sorted().toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "d0"})
  void sevenFoldersThatLinkToEachOtherGiveSevenPictures(String root) throws Exception {
    for (int from = 0; from < 7; from++) {
      Path folder = picture("d" + from);
      for (int to = 0; to < 7; to++) {
        Files.createSymbolicLink(folder.resolve("to" + to), home.resolve("d" + to));
      }
    }
    List<String> expected =
        IntStream.range(0, 7)
            .mapToObj(i -> (root.isEmpty() || i == 0 ? "d" : "d0/to") + i + "/p.png")
            .toList();

    assertThat(names(source(new RunOptions(), root))).isEqualTo(expected);
    assertThat(names(source(new RunOptions(), root).below(List.of(home.resolve(root)), true)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void anyWebOfLinksGivesEachPictureOnceAndAlwaysTheSameName(int seed) throws Exception {
    Random random = new Random(seed);
    List<Path> folders = new ArrayList<>(List.of(picture("root"), picture("outside")));
    for (int i = 0; i < 25; i++) {
      folders.add(picture(home.relativize(folders.get(random.nextInt(folders.size()))) + "/f" + i));
    }
    for (int i = 0; i < 60; i++) {
      Files.createSymbolicLink(
          folders.get(random.nextInt(27)).resolve("l" + i), folders.get(random.nextInt(27)));
    }
    List<String> names = names(source(new RunOptions(), "root"));
    List<Path> real = new ArrayList<>();
    for (String name : names) {
      real.add(home.resolve(name).getParent().toRealPath());
    }

    assertThat(real).doesNotHaveDuplicates().contains(folders.get(0).toRealPath());
    for (Path folder : real) {
      try (var entries = Files.newDirectoryStream(folder, Files::isDirectory)) {
        for (Path entry : entries) {
          assertThat(real).as("what %s leads to", entry).contains(entry.toRealPath());
        }
      }
    }
    assertThat(names(source(new RunOptions(), "root").below(List.of(folders.get(0)), true)))
        .as("level by level")
        .isEqualTo(names);
    for (int again = 0; again < 3; again++) {
      assertThat(names(source(new RunOptions(), "root"))).isEqualTo(names);
    }
    for (String name : names) {
      Path part = Path.of(name).getParent();
      assertThat(names(source(new RunOptions(), "root").below(List.of(home.resolve(part)), false)))
          .isEqualTo(names.stream().filter(other -> Path.of(other).startsWith(part)).toList());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "*.png, nothing, v3",
    "*.png, v3, current",
    "current, nothing, current",
    "current/**, nothing, current",
    "current/*.png, nothing, current",
    "*/*.png, nothing, v3"
  })
  void aLinkIsFollowedIfTheFiltersLeaveOutTheFoldersOwnName(
      String include, String exclude, String expected) throws Exception {
    Files.createSymbolicLink(home.resolve("current"), picture("v3"));

    assertThat(names(source(new RunOptions().include(include).exclude(exclude), "")))
        .containsExactly(expected + "/p.png");
  }

  @Test
  void aLinkIntoAHiddenFolderIsFollowed() throws Exception {
    Files.createSymbolicLink(home.resolve("shown"), picture(".store/x"));

    assertThat(names(source(new RunOptions(), ""))).containsExactly("shown/p.png");
  }
}
