package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;

/** Sets the test's home up as the folder in which release 0.1.0 wrote its fixtures. */
abstract class ReleaseDataTestBase extends DorisTestBase {
  Path state;

  @BeforeEach
  void picturesAsTheReleaseSawThem() throws IOException {
    Files.move(images, home.resolve("examples"));
    copy(Release.FOLDER.resolve("images"), images);
    Release.restoreTimes(images);
    state = home.resolve("state");
    environment.put("IMGEST_STATE_DIR", state.toString());
    environment.put("IMGEST_PATH_MAP", home + "=" + Release.ROOT);
    environment.put("IMGEST_MODEL", TEXT_MODEL);
    environment.put("IMGEST_PRECISION", "fp32");
  }

  /** Copies an embedded store and makes it the one that commands use. */
  Path useStore(String name) throws IOException {
    Path copy = home.resolve(name);
    copy(Release.FOLDER.resolve(name), copy);
    environment.put("IMGEST_STORE", copy.toString());
    return copy;
  }

  void assertFindsItself(Path picture) {
    JsonNode best = imgest("search", "--image", picture, "--json").exits(0).json("hit").get(0);
    assertThat(best.get("path").asText()).isEqualTo(picture.toString());
    assertThat(best.get("score").asDouble()).isCloseTo(1, within(1e-4));
  }
}
