package imgest.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which files a run takes, and under which keys. */
class NamesTest extends CliTestBase {
  private static final List<String> ODD =
      List.of("图片 😀.png", "it's \"a\".png", "two\nlines.png", "=1+1.png");

  @BeforeEach
  void storeInsideTheFolder() {
    environment.put("IMGEST_STORE", images.resolve("index").toString());
  }

  /** Java has no other way to name a file by its bytes. */
  private Path named(String escaped) {
    return Path.of(URI.create(images.toUri() + escaped));
  }

  @Test
  void oddNamesHaveTheSameKeysInTheCLocale() throws Exception {
    for (String name : ODD) {
      change(name);
    }
    Files.copy(images.resolve("house.png"), named("%D6%D0.png"));
    Files.copy(images.resolve("red-circle.png"), named("%CE%C4.png"));
    ingest().exits(0).counts("scanned=18 embedded=16 reused=2");
    assertThat(rows())
        .hasSize(18)
        .containsKeys(images + "//%D6%D0.png", images + "//%CE%C4.png")
        .containsKeys(ODD.stream().map(name -> images + "/" + name).toArray(String[]::new));

    environment.put("LC_ALL", "C");
    Files.setLastModifiedTime(images.resolve(ODD.get(0)), FileTime.fromMillis(1000));
    Files.setLastModifiedTime(named("%D6%D0.png"), FileTime.fromMillis(1000));
    Child.of(this, List.of(), "run", images, "--json")
        .result()
        .exits(0)
        .counts("scanned=18 reused=2 unchanged=16");
  }

  @Test
  void whatIsNoPhotoIsSkippedByKind() throws IOException {
    Files.createDirectories(images.resolve("@eaDir"));
    Files.createDirectories(images.resolve(".thumbnails"));
    for (String name :
        List.of(
            "._a.jpg",
            ".b.png",
            "@eaDir/c.png",
            ".thumbnails/d.png",
            "e.MOV",
            "e.xmp",
            "e.CR2",
            "f.txt",
            "blob")) {
      change(name);
    }
    Files.writeString(images.resolve("f.txt"), "text");

    JsonNode first =
        ingest("--export", images.resolve("out"))
            .exits(0)
            .counts("scanned=12 embedded=12 skipped=7")
            .json("summary")
            .get(0);

    assertThat(first.get("skipped_by_kind").toString())
        .isEqualTo(
            "{\"video\":1,\"sidecar\":1,\"raw\":1,\"hidden\":2,\"filtered\":0,\"other\":2,\"archive\":0,\"document\":0,\"office\":0}");
    run("--all-files", "--hidden").exits(0);
    assertThat(rows())
        .hasSize(15)
        .containsKeys(images + "/blob", images + "/.b.png", images + "/.thumbnails/d.png");
  }

  @Test
  void loopsEndAndADanglingLinkIsReported() throws IOException {
    Files.createSymbolicLink(images.resolve("outdoors/up"), images);
    Files.createSymbolicLink(images.resolve("lost.png"), home.resolve("nothing"));

    ingest().exits(3).counts("scanned=13 embedded=12 failed=1").says("lost.png: no such file");
  }

  @Test
  void aListIsReadAsPeopleSaveOne() throws IOException {
    change("图 1.png");
    String text =
        "\uFEFF# mine\r\n\"%s\"\r\n\r\n  %s  \r\n图 1.png\r\n%1$s"
            .formatted(images.resolve("house.png"), images.resolve("red-circle.png").toUri());
    for (Charset charset : List.of(UTF_8, StandardCharsets.UTF_16LE)) {
      Path list = Files.writeString(images.resolve("list.txt"), text, charset);
      imgest("run", "--from", list, "--model", TEXT_MODEL, "--reembed", "--json")
          .exits(0)
          .counts("scanned=3 embedded=3");
    }
    Files.writeString(images.resolve("list.txt"), "中文.png", Charset.forName("GBK"));
    imgest("run", "--from", images.resolve("list.txt")).exits(2).says("Save it as UTF-8");

    change("two\nlines.png");
    input =
        images + "\0" + images.resolve("two\nlines.png") + "\0" + images.resolve("typo.png") + "\0";
    imgest("run", "-", "--json")
        .exits(3)
        .counts("scanned=2 embedded=1 failed=1")
        .says("typo.png: no such file");
    imgest("run", images.resolve("house.png"), images.resolve("blue-square.png"), "--json")
        .exits(0)
        .counts("scanned=2 embedded=1 unchanged=1");
  }

  @Test
  void aListFromFindMayHoldNamesThatAreNotUtf8() throws IOException {
    Files.copy(images.resolve("house.png"), named("%D6%D0.png"));
    for (String end : List.of("\0", "\n")) {
      Path list = images.resolve("list.txt");
      Files.writeString(
          list,
          images + "/\326\320.png" + end + "./\326\320.png" + end + "red-circle.png",
          ISO_8859_1);
      imgest("run", "--from", list, "--model", TEXT_MODEL, "--reembed", "--json")
          .exits(0)
          .counts("scanned=2 embedded=2");
    }
    assertThat(rows()).containsOnlyKeys(images + "//%D6%D0.png", images + "/red-circle.png");
  }

  @Test
  void aListMayHoldLooseUrisAndSpareSlashes() throws IOException {
    for (String name : List.of("图 [1] 5%.png", "a b.png", "a%20b.png")) {
      change(name);
    }
    input =
        "file://%1$s/图 [1] 5%%.png\nfile://localhost%1$s/house.png\n%1$s//a%%20b.png"
            .formatted(images);
    imgest("run", "-", "--model", TEXT_MODEL).exits(0);
    assertThat(rows())
        .containsOnlyKeys(images + "/图 [1] 5%.png", images + "/house.png", images + "/a%20b.png");
  }

  @Test
  void aPrintedPathCanBeTypedBack() throws IOException {
    Files.copy(
        images.resolve("house.png"), Files.createDirectory(named("%D6%D0")).resolve("a.png"));
    String folder = images + "//%D6%D0";

    imgest("run", folder, "--model", TEXT_MODEL).exits(0);
    assertThat(imgest("list", folder + "/").out()).isEqualTo(folder + "/a.png\n");
    imgest("move", folder, images + "//%CE%C4").exits(0);
    assertThat(imgest("remove", images + "//%CE%C4/a.png").out()).isEqualTo("Rows removed: 1\n");
  }

  @Test
  void aFileOverALimitIsTriedAgainWhenTheLimitRises() throws IOException {
    ImageIO.write(
        new java.awt.image.BufferedImage(1100, 1000, java.awt.image.BufferedImage.TYPE_INT_RGB),
        "bmp",
        images.resolve("big.bmp").toFile());

    ingest("--max-file-mb", 1).exits(3).says("big.bmp", "--max-file-mb");
    run("--max-megapixels", 1).exits(3).says("big.bmp", "--max-megapixels");
    run("--max-megapixels", 1).exits(0).counts("scanned=13 unchanged=12 known_failed=1");
    run().exits(0).counts("scanned=13 embedded=1 unchanged=12");
  }
}
