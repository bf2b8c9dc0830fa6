package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.Imgest;
import imgest.api.Hit;
import imgest.api.Precision;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Searches a store of release 0.1.0 in which 300 copies of a placeholder hid other pictures. */
class ReleasePlaceholdersTest extends ReleaseDataTestBase {
  private static final Path PLACEHOLDER = Release.FOLDER.resolve("placeholder.png");

  @Test
  void everyPictureFindsItselfBeforeAndAfterARun() throws IOException {
    Path folder = useStore("placeholders");
    images = Files.move(images, home.resolve("shop"));
    Files.delete(images.resolve("outdoors/broken.png"));
    List<Path> pictures = Release.files(images);
    Path copies = Files.createDirectory(images.resolve("copies"));
    for (int n = 1; n <= 300; n++) {
      Files.copy(PLACEHOLDER, copies.resolve(n + ".png"));
    }
    Release.restoreTimes(copies);

    assertFindsItself(images.resolve("house.png"));
    assertAllAreFound(folder, pictures);
    assertThat(Release.hashes(folder))
        .isEqualTo(Release.hashes(Release.FOLDER.resolve("placeholders")));

    run().exits(0).counts("scanned=312 unchanged=312");
    assertAllAreFound(folder, pictures);

    change("new.png");
    run().exits(0).counts("scanned=313 embedded=1 unchanged=312");
    assertFindsItself(images.resolve("new.png"));
    assertAllAreFound(folder, pictures);
  }

  private void assertAllAreFound(Path folder, List<Path> pictures) {
    try (Imgest library =
        Imgest.builder()
            .environment(Map.of("HOME", home.toString()))
            .store(folder.toString())
            .mapPath(home, Release.ROOT)
            .model(TEXT_MODEL)
            .precision(Precision.FP32)
            .open()) {
      assertThat(pictures)
          .hasSize(12)
          .allSatisfy(
              picture ->
                  assertThat(library.search(picture, 1))
                      .extracting(Hit::path)
                      .containsExactly(picture.toString()));
      assertThat(library.search(PLACEHOLDER, 300))
          .extracting(Hit::path)
          .hasSize(300)
          .doesNotHaveDuplicates()
          .allMatch(path -> path.contains("copies"));
    }
  }
}
