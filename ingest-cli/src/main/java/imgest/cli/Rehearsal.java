package imgest.cli;

import imgest.cli.console.Console;
import imgest.cli.console.StopSignal;
import imgest.model.Preload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Goes through the common commands with a tiny model, in a temporary folder. The launcher runs it
 * once, to have the JVM archive the classes that they load. Takes the model's folder and the
 * images'.
 */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    Main.configureLibraries(Map.of());
    new Preload().run();
    Path home = Files.createTempDirectory("imgest-rehearsal-");
    Map<String, String> environment =
        Map.of("HOME", home.toString(), "LOCALAPPDATA", home.toString(), "HF_HUB_OFFLINE", "1");
    try {
      for (List<String> command :
          List.of(
              List.of("run", arguments[1], "--model", arguments[0], "--precision", "int8"),
              List.of("run", arguments[1], "--json"),
              List.of("search", "a cat", "--json"),
              List.of("search", "a cat", "--engine", "onednn", "--precision", "int8"),
              List.of("status"),
              List.of("list"),
              List.of("models"))) {
        Cli.execute(
            command.toArray(String[]::new), environment, Console.silent(), new StopSignal());
      }
    } finally {
      org.apache.commons.io.file.PathUtils.deleteDirectory(home);
    }
  }
}
