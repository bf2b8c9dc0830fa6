package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A flag that is given twice over, by its variable and on the command line, is on. */
class FlagVariablesTest extends CliTestBase {
  @Test
  void aDryRunChangesNothing() {
    environment.put("IMGEST_MODEL", TEXT_MODEL);
    environment.put("IMGEST_STORE", home.resolve("index").toString());
    environment.put("IMGEST_DRY_RUN", "1");
    environment.put("IMGEST_JSON", "1");

    imgest("run", images, "--dry-run", "--json").exits(0).counts("scanned=12");
    imgest("run", images, "--dry-run=false").exits(0).counts("scanned=12 embedded=12");
    imgest("remove", images, "--dry-run").exits(0);
    assertThat(imgest("list").out().lines()).hasSize(12);
  }
}
