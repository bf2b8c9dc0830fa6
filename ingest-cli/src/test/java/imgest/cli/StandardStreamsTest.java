package imgest.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import imgest.cli.console.Console;
import imgest.cli.console.ConsoleListener;
import imgest.cli.console.StopSignal;
import imgest.testkit.doris.ServerKind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Queries that are piped in, and names that would disguise what is printed. */
class StandardStreamsTest extends DorisTestBase {
  @BeforeEach
  void tinyModel() {
    environment.put("IMGEST_MODEL", TEXT_MODEL);
  }

  private Result piped(byte[] bytes, Object... arguments) {
    return piped(new ByteArrayInputStream(bytes), arguments);
  }

  private Result piped(InputStream in, Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
    int exitCode =
        Cli.execute(words, environment, new Console(in, out, err, false), new StopSignal());
    return new Result(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  @Test
  void embedTakesATextFromEachLineAndSearchTakesThemAsOne() {
    run().exits(0);
    String vectors = imgest("embed", "a red", "circle é", "--json").exits(0).out();
    String hits = imgest("search", "a red circle é").exits(0).out();

    for (byte[] bytes :
        List.of(
            "a red\ncircle é".getBytes(UTF_8),
            "a red\ncircle é\n".getBytes(UTF_8),
            "\uFEFFa red \r\ncircle é\r\n\r\n".getBytes(UTF_8),
            "\uFEFFa red\r\ncircle é\r\n".getBytes(UTF_16LE))) {
      assertThat(piped(bytes, "embed", "-", "--json").exits(0).out()).isEqualTo(vectors);
      assertThat(piped(bytes, "search", "-").exits(0).out()).isEqualTo(hits);
    }
    input = "circle é\n";
    assertThat(imgest("embed", "a red", "-", "--json").exits(0).out()).isEqualTo(vectors);
    assertThat(imgest("search", "a", "-", "b").exits(0).out())
        .isEqualTo(imgest("search", "a - b").out());
  }

  @Test
  void aPictureCanBePipedIn() throws IOException {
    Path house = images.resolve("house.png");
    byte[] bytes = Files.readAllBytes(house);

    assertThat(piped(bytes, "embed", "--image", "-").exits(0).out())
        .isEqualTo(imgest("embed", "--image", house).out());
    run().exits(0);
    assertThat(piped(bytes, "search", "--image", "-").exits(0).out())
        .isEqualTo(imgest("search", "--image", house).out());
    piped(bytes, "search", "-").exits(2).says("--image -");
    piped(bytes, "embed", "--image", "-", "--image", "-").exits(2).says("only once");
    piped(bytes, "embed", "--image", "./-").exits(1).says("no such file");
    piped("words".getBytes(UTF_8), "embed", "--image", "-").exits(1).says("not an image");
  }

  @Test
  void unusableInputIsRefusedBeforeAnythingIsPrinted() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 'y';
          }
        };
    for (String command : List.of("search", "embed")) {
      piped(new byte[0], command, "-").exits(2).says("standard input", "empty");
      piped("\uFEFF \r\n".getBytes(UTF_8), command, "-").exits(2).says("empty");
      piped(new byte[0], command, "--image", "-").exits(2).says("empty");
      piped("café".getBytes(ISO_8859_1), command, "-").exits(2).says("UTF-8");
      piped("cat".getBytes(UTF_16LE), command, "-").exits(2).says("UTF-8");
      piped("y".repeat(10_001).getBytes(UTF_8), command, "-").exits(2).says("10000 characters");
      piped(endless, command, "-").exits(2).says("16 MiB");
    }
    input = "cat\n\ndog\n";
    assertThat(imgest("embed", "-").exits(2).says("line 2 is empty").out()).isEmpty();
  }

  @Test
  void sqlThatHadToBeSpeltOutGetsAWarning() {
    start(ServerKind.BAIDU);
    load().exits(0);
    environment.put("IMGEST_STORE", store);

    imgest("search", "cat", "--print-sql", "--folder", "/a\u200eb").exits(0).says("--json");
    assertThat(imgest("search", "cat", "--print-sql", "--folder", "/ab").exits(0).err())
        .doesNotContain("--json");
  }

  @Test
  void charactersThatReorderOrHideTextAreSpeltOut() {
    String hidden = "\u202e\u202a\u2066\u2069\u200f\u061c\u2028\u200b\ufeff\u009b\udb40\udc01";
    String spelt =
        "\\u202e\\u202a\\u2066\\u2069\\u200f\\u061c\\u2028\\u200b\\ufeff\\x9b\\udb40\\udc01";
    String ordinary = "שלום می\u200cرود 👩\u200d💻";
    String name = ordinary + hidden + "gnp.png";
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console = new Console(InputStream.nullInputStream(), out, err, false);
    ConsoleListener listener = new ConsoleListener(console, false, new StopSignal(), true);

    listener.planned(name, "new");
    listener.failed(name, "bad");
    listener.downloading(name, 0, 2_000_000);
    console.close();

    assertThat((out.toString(UTF_8) + err.toString(UTF_8)).lines())
        .hasSize(3)
        .allMatch(line -> line.contains(ordinary + spelt + "gnp.png"));

    out.reset();
    console =
        new Console(InputStream.nullInputStream(), out, OutputStream.nullOutputStream(), false);
    new ConsoleListener(console, true, new StopSignal(), true).planned(name, "new");
    console.close();
    Result json = new Result(0, out.toString(UTF_8), "");
    assertThat(json.out()).doesNotContain("\u202e", "\u009b");
    assertThat(json.json("planned").get(0).get("path").asText()).isEqualTo(name);
  }
}
