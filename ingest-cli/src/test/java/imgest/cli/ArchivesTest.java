package imgest.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchivesTest extends EveryStoreTestBase {
  private Path shards;

  @BeforeEach
  void folder() throws IOException {
    shards = Files.createDirectories(home.resolve("shards"));
  }

  private Result archives(Object... options) {
    return ingestFrom(
        shards, Stream.concat(Stream.of("--media", "archives"), Stream.of(options)).toArray());
  }

  /** Writes samples of a picture, a caption, a label and JSON. */
  private Path shard(String name, int first, int end) throws IOException {
    List<Object> members = new ArrayList<>();
    for (int i = first; i < end; i++) {
      if (Files.notExists(images.resolve(i + ".png"))) {
        change(i + ".png");
      }
      members.addAll(
          List.of(
              i + ".cls",
              i % 3 + "\n",
              i + ".png",
              images.resolve(i + ".png"),
              i + ".txt",
              "图 " + i));
      members.addAll(
          List.of(
              i + ".json", "{\"width\": %s, \"error\": null, \"boxes\": [1]}".formatted(100 * i)));
    }
    return Containers.tar(shards.resolve(name), members.toArray());
  }

  private boolean hasColumns() {
    return kind != Stores.REFERENCE_TABLE;
  }

  @Test
  void membersBecomeRowsWithTheirSidecarsAndAnUnchangedArchiveStaysClosed() throws IOException {
    Path first = shard("0.tar", 0, 20);
    shard("1.tar.gz", 20, 22);
    assertThat(imgest("run", shards, "--model", TEXT_MODEL).exits(0).out())
        .contains("2 archive", "--media archives");

    archives().exits(0).counts("scanned=22 embedded=22");

    if (hasColumns()) {
      assertThat(columns("--where", "cls = 1 AND width BETWEEN 300 AND 500"))
          .isEqualTo(
              Map.of(
                  "shards/0.tar/4.png",
                  "{cls=1, json=\"{\\\"boxes\\\":[1]}\", txt=\"图 4\", width=400}"));
      assertThat(columns().get("shards/1.tar.gz/21.png")).contains("图 21");
    }
    assertThat(imgest("search", "--image", images.resolve("4.png"), "-k", 1).exits(0).out())
        .endsWith(first + "/4.png\n");

    // Were it opened, these bytes would fail it.
    byte[] whole = Files.readAllBytes(first);
    FileTime time = Files.getLastModifiedTime(first);
    Files.setLastModifiedTime(Files.write(first, new byte[whole.length]), time);
    archives("--prune").exits(0).counts("scanned=22 unchanged=22");
    Files.setLastModifiedTime(Files.write(first, whole), time);

    imgest("remove", first + "/4.png").exits(0);
    archives().exits(0).counts("scanned=22 embedded=1 unchanged=21");
  }

  @Test
  void pruningFollowsMembersAndArchivesButNeedsTheFlag() throws IOException {
    shard("0.tar", 0, 4);
    Path second = shard("1.tar", 4, 6);
    Files.copy(images.resolve("house.png"), shards.resolve("house.png"));
    archives().exits(0).counts("scanned=7 embedded=7");

    shard("0.tar", 1, 4);
    Files.delete(second);
    ingestFrom(shards, "--prune", "--overwrite-columns")
        .exits(0)
        .counts("scanned=1 unchanged=1 skipped=1");
    archives().exits(0).counts("scanned=4 unchanged=4 missing=3");
    archives("--prune").exits(0).counts("scanned=4 unchanged=4 deleted=3");
    assertThat(columns())
        .containsOnlyKeys(
            "shards/0.tar/1.png", "shards/0.tar/2.png", "shards/0.tar/3.png", "shards/house.png");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100})
  void aCutOffArchiveKeepsWhatWasReadAndPrunesNothing(int intoTheNextMember) throws IOException {
    Path cut = shard("0.tar", 0, 4);
    Path gone = shard("1.tar", 4, 5);
    archives().exits(0);
    Files.delete(gone);
    byte[] whole = Files.readAllBytes(cut);
    Files.write(
        cut,
        Arrays.copyOf(whole, new String(whole, ISO_8859_1).indexOf("1.txt") + intoTheNextMember));

    archives()
        .exits(3)
        .counts("scanned=3 unchanged=2 failed=1 missing=1")
        .says(cut + ": the archive is cut off");
    archives("--prune").exits(1).says("Nothing was deleted");
    assertThat(rows()).hasSize(5);
    assertThat(columns().get("shards/0.tar/1.png").contains("图 1")).isEqualTo(hasColumns());
  }
}
