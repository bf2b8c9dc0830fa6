package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import imgest.testkit.doris.sql.Result;
import java.awt.Color;
import java.awt.Image;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Copies in each kind of store. The tiny model finds much alike, so the pixels do the telling. */
class DuplicatesTest extends EveryStoreTestBase {
  private Path house;

  @BeforeEach
  void keepTwoPictures() throws IOException {
    Path all = images;
    images = Files.createDirectory(home.resolve("set"));
    house = Files.copy(all.resolve("house.png"), images.resolve("house.png"));
    Files.copy(all.resolve("chessboard.png"), images.resolve("board.png"));
  }

  private Path halved(Path picture, String name) throws IOException {
    BufferedImage whole = ImageIO.read(picture.toFile());
    BufferedImage half =
        new BufferedImage(whole.getWidth() / 2, whole.getHeight() / 2, BufferedImage.TYPE_INT_RGB);
    half.getGraphics()
        .drawImage(
            whole.getScaledInstance(half.getWidth(), half.getHeight(), Image.SCALE_AREA_AVERAGING),
            0,
            0,
            null);
    Files.createDirectories(images.resolve(name).getParent());
    ImageIO.write(half, "png", images.resolve(name).toFile());
    return images.resolve(name);
  }

  private Result duplicates(Object... options) {
    return imgest(Stream.concat(Stream.of("duplicates"), Stream.of(options)).toArray());
  }

  /** Returns each group as its kind and its files' names. */
  private List<String> groups(Object... options) {
    return duplicates(ArrayUtils.add(options, "--json")).exits(0).json("group").stream()
        .map(
            group ->
                group.get("kind").asText()
                    + (group.get("confirmed").asBoolean() ? "" : "?")
                    + group
                        .get("paths")
                        .valueStream()
                        .map(path -> " " + images.relativize(Path.of(path.asText())))
                        .collect(Collectors.joining()))
        .toList();
  }

  @Test
  void copiesAreConfirmedAndLookAlikesAreNotListed() throws IOException {
    halved(house, "small.png");
    Files.copy(images.resolve("board.png"), images.resolve("board2.png"));
    copy(PROJECT.resolve("fixtures/misread/different"), images.resolve("alike"));
    for (int side : List.of(40, 80)) {
      ImageIO.write(
          new BufferedImage(side, side, BufferedImage.TYPE_INT_RGB),
          "png",
          images.resolve("black" + side + ".png").toFile());
    }
    assertThat(ingest().exits(0).json("summary").get(0).get("flat").asInt()).isEqualTo(2);

    assertThat(groups())
        .containsExactly("identical board.png board2.png", "copy house.png small.png");
    assertThat(groups("--min-score", -1))
        .singleElement()
        .asString()
        .startsWith("similar")
        .contains("burst-0", "house.png")
        .doesNotContain("black");
    assertThat(groups("--similar"))
        .anyMatch(
            group ->
                group.startsWith("similar")
                    && group.contains("invoice-0")
                    && group.contains("invoice-1"));
  }

  @Test
  void aFileThatIsGoneOrHasChangedIsNeverOffered() throws IOException {
    Path changed = Files.copy(house, images.resolve("changed.png"));
    ingest().exits(0);
    Files.move(
        images.resolve("board.png"),
        Files.createDirectory(images.resolve("new")).resolve("board.png"));
    run().exits(0);
    change(changed.getFileName().toString());

    assertThat(groups()).isEmpty();
    duplicates().says("gone or have changed");
  }

  @Test
  void filesThatCannotBeReadGiveAnUnconfirmedGroupAndNothingToDelete() throws IOException {
    Files.copy(house, images.resolve("twin.png"));
    ingest().exits(0);
    Files.move(images, home.resolve("unmounted"));

    assertThat(groups()).containsExactly("identical? house.png twin.png");
    assertThat(
            duplicates("--keep", "largest", "--paths-only")
                .exits(0)
                .says("unconfirmed and left out")
                .out())
        .isEmpty();
  }

  @Test
  void theKeptFileIsNeverPrintedUnderAnotherName() throws IOException {
    Path small = halved(house, "small.png");
    Files.setLastModifiedTime(small, FileTime.fromMillis(86_400_000));
    Path hard = Files.createLink(images.resolve("hard-link.png"), house);
    Path soft = Files.createSymbolicLink(images.resolve("a.png"), house);
    ingest().exits(0);

    assertThat(duplicates("--keep", "largest", "--paths-only").out().lines())
        .containsExactly(small.toString());
    assertThat(duplicates("--keep", "OLDEST", "--paths-only").out().lines())
        .containsExactlyInAnyOrder(house.toString(), hard.toString(), soft.toString());
    assertThat(duplicates("--keep", "newest").out())
        .contains("house.png\t(keep)", "a.png\t(the same file as " + house);
    duplicates("--paths-only").exits(2).says("--keep");
  }

  @Test
  void twoSetsShowOnlyTheirLeaks() throws IOException {
    halved(house, "test/leak.png");
    Files.copy(images.resolve("board.png"), images.resolve("board2.png"));
    ingest().exits(0);

    assertThat(groups("--folder", images.resolve("test"), "--against", images))
        .containsExactly("copy house.png test/leak.png");
    assertThat(groups("--folder", images, "--against", images.resolve("test")))
        .containsExactly("copy house.png test/leak.png");
    assertThat(groups("--folder", images.resolve("test"))).isEmpty();
    Files.setLastModifiedTime(house, FileTime.fromMillis(86_400_000));
    assertThat(
            duplicates(
                    "--folder",
                    images.resolve("test"),
                    "--against",
                    images,
                    "--keep",
                    "newest",
                    "--paths-only")
                .out()
                .lines())
        .containsExactly(images + "/test/leak.png");
    duplicates("--folder", images.resolve("tset"), "--against", images).exits(2).says("no rows");
  }

  @Test
  void videosDocumentsAndMembersAreComparedAsWholes() throws IOException {
    for (String name : List.of("clock.mp4", "clock.webm", "fade-and-hold.mp4", "pages.tif")) {
      Files.copy(PROJECT.resolve("fixtures/media").resolve(name), images.resolve(name));
    }
    byte[] report = Files.readAllBytes(PROJECT.resolve("examples/media/report.pdf"));
    Files.write(images.resolve("a.pdf"), report);
    Files.write(images.resolve("b.pdf"), ArrayUtils.add(report, (byte) '\n'));
    Containers.tar(images.resolve("t.tar"), "small.png", halved(house, "../small.png"));
    ingest("--media", "all").exits(0);

    assertThat(groups())
        .containsExactly(
            "copy a.pdf b.pdf", "copy clock.mp4 clock.webm", "copy house.png t.tar/small.png");
    assertThat(duplicates("--keep", "newest", "--paths-only").out().lines())
        .hasSize(2)
        .noneMatch(path -> path.endsWith(".png"));
  }

  @Test
  void aFileThatHasMoreThanAnotherIsNoCopyOfIt() throws IOException {
    assumeTrue(kind == Stores.EMBEDDED);
    for (String name : List.of("tone.mp4", "tone.webm", "noise.mp4", "clock.mp4", "pages.tif")) {
      Files.copy(PROJECT.resolve("fixtures/media").resolve(name), images.resolve(name));
    }
    write("first-page.png", ImageIO.read(images.resolve("pages.tif").toFile()));
    for (int level : List.of(1, 2)) {
      write(
          "mask" + level + ".png",
          square(BufferedImage.TYPE_INT_RGB, Color.WHITE, new Color(level, level, level)));
    }
    write("cut-out.png", square(BufferedImage.TYPE_INT_ARGB, new Color(0, 0, 0, 0), Color.RED));
    write("flattened.png", square(BufferedImage.TYPE_INT_RGB, Color.WHITE, Color.RED));
    ingest("--media", "video").exits(0);

    assertThat(groups()).containsExactly("copy tone.mp4 tone.webm");
  }

  private void write(String name, BufferedImage picture) throws IOException {
    ImageIO.write(picture, "png", images.resolve(name).toFile());
  }

  private static BufferedImage square(int type, Color outside, Color inside) {
    BufferedImage picture = new BufferedImage(90, 90, type);
    for (int at = 0; at < 90 * 90; at++) {
      picture.setRGB(
          at % 90, at / 90, (at % 90 / 30 == 1 && at / 90 / 30 == 1 ? inside : outside).getRGB());
    }
    return picture;
  }
}
