package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.testkit.doris.sql.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a team needs to run imgest unattended: pulled models, quiet runs, help and completion. */
class OperatingTest extends CliTestBase {
  @Test
  void aPulledCopyServesAStoreOfTheOriginal() throws IOException {
    String model = cacheTheTinyModel();
    run("--model", model).exits(0);
    String hits = imgest("search", "a house").exits(0).out();
    Path copy = home.resolve("new/copy");

    assertThat(
            imgest("models", "pull", model, "--to", copy, "--json")
                .exits(0)
                .json("pulled")
                .get(0)
                .get("path")
                .asText())
        .isEqualTo(copy.toString());
    imgest("models", "pull", model, "--to", copy).exits(0);
    imgest("models", "pull", model, "--to", home.resolve("other")).exits(0);
    Files.writeString(home.resolve("other/config.json"), "{}");
    imgest("models", "pull", model, "--to", home.resolve("other"))
        .exits(2)
        .says("another config.json");
    imgest("models", "pull", "siglpi2").exits(1).says("Did you mean siglip2?");
    imgest("models", "pull", copy).exits(2).says("a folder already");
    imgest("models", "pull", "siglip2").exits(1).says("offline mode is on");

    environment.put("HF_HOME", home.resolve("no-cache").toString());
    assertThat(imgest("search", "a house", "--model", copy).exits(0).out()).isEqualTo(hits);
  }

  @Test
  void aQuietRunSpeaksOnlyOfTrouble() throws IOException {
    Result clean = imgest("run", images, "--model", TEXT_MODEL, "--quiet").exits(0);
    assertThat(clean.out() + clean.err()).isEmpty();
    assertThat(imgest("search", "a", "-k", 2, "--quiet").out().lines()).hasSize(2);

    Path moved = Files.move(images, home.resolve("moved"));
    imgest("run", moved, "--quiet").exits(0).says("imgest move");
    Files.move(moved, images);

    Files.writeString(images.resolve("bad.png"), "not a picture");
    environment.put("IMGEST_QUIET", "1");
    assertThat(imgest("run", images).exits(3).says("bad.png").out()).isEmpty();
    run().counts("scanned=13 unchanged=12 known_failed=1");
  }

  @Test
  void theHelpGroupsCommandsAndAMistypedWordGetsTheNearest() {
    assertThat(imgest("--help").out())
        .containsSubsequence(
            " Fill a store", "  run ", " Use its rows", "  search ", " Set up", "  completion ");
    imgest("run", images, "--sotre=index").exits(2).says("Did you mean --store?");
    imgest("run", images, "--dryrun").exits(2).says("Did you mean --dry-run?");
    imgest("serach").exits(2).says("Did you mean search?");
    assertThat(imgest("run", images, "--frobnicate").exits(2).err()).doesNotContain("Did you mean");
  }

  @Test
  void bashCompletesCommandsAndOptions() throws Exception {
    Files.writeString(home.resolve("completion"), imgest("completion").exits(0).out());
    String script =
        """
        source completion
        try() { COMP_WORDS=("$@"); COMP_LINE="$*"; COMP_CWORD=$(($# - 1)); _complete_imgest; echo "${COMPREPLY[@]}"; }
        try imgest dup
        try imgest models pull --t
        """;
    assertThat(Child.ofCommand(this, List.of("bash", "-c", script)).result().out().lines())
        .containsExactly("duplicates", "--to");
    assertThat(Files.readString(home.resolve("completion")))
        .contains("-o default")
        .doesNotContain("+o default");
    imgest("completion", "fish").exits(2).says("bash or zsh");
  }
}
