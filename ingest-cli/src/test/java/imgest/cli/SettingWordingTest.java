package imgest.cli;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One fault, as the users of the command line and of a workflow read it. */
class SettingWordingTest extends CliTestBase {
  private Result workflow(Object... options) {
    Stream<Object> usual =
        Stream.of(
            "workflow",
            "run",
            PROJECT.resolve("workflows/image-ingest.yaml"),
            "--set=data_path=" + images,
            "--set=export_path=" + home.resolve("out"));
    return imgest(Stream.concat(usual, Stream.of(options)).toArray());
  }

  @Test
  void aValueOutsideItsLimits() {
    imgest("run", images, "--batch-size=0").exits(2).says("Cannot use --batch-size 0.");
    workflow("--set=batch_size=0").exits(2).says("Cannot use batch_size 0.");
    workflow("--set=device=tpu").exits(2).says("Cannot use device tpu.");
  }

  @Test
  void aSettingThatIsNoParameterStaysAFlag() {
    imgest("run", images, "--trust-model").exits(2).says("Add --model to --trust-model.");
    workflow("--set=store=" + home.resolve("index"), "--trust-model")
        .exits(2)
        .says("Add model to --trust-model.");
  }

  @Test
  void aWidthThatTheStoreLacks() {
    Path store = home.resolve("--dim out");
    environment.put("IMGEST_MODEL", TEXT_MODEL);
    imgest("run", images, "--store", store).exits(0);

    imgest("run", images, "--store", store, "--dim=4096")
        .exits(1)
        .says("Cannot use --dim 4096: " + store, "Leave --dim out, or name");
    workflow("--set=store=" + store)
        .exits(1)
        .says("Cannot use dim 4096: " + store, "Add --set dim= to unset it, or name");
  }
}
