package imgest.cli;

import java.io.EOFException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * The main class of a {@link WarmPlatform}'s process. It reads requests from standard input, and
 * hands each to the class that its argument names.
 */
final class CommandLoop {
  /** One command line. Its exit code is written to {@code exitFile}, followed by a line end. */
  record Request(List<String> words, Map<String, String> environment, String exitFile)
      implements Serializable {}

  private CommandLoop() {}

  @SuppressWarnings("unchecked")
  public static void main(String[] arguments) throws Exception {
    ToIntFunction<List<String>> commands =
        (ToIntFunction<List<String>>) Class.forName(arguments[0]).getConstructor().newInstance();
    // Java has no call that changes a variable, so this reaches behind the read-only view.
    Field backing = System.getenv().getClass().getDeclaredField("m");
    backing.setAccessible(true);
    Map<String, String> environment = (Map<String, String>) backing.get(System.getenv());
    Map<String, String> inherited = Map.copyOf(environment);
    try (ObjectInputStream in = new ObjectInputStream(System.in)) {
      while (true) {
        Request request = (Request) in.readObject();
        environment.clear();
        environment.putAll(inherited);
        environment.putAll(request.environment());
        int exitCode = commands.applyAsInt(request.words());
        Files.writeString(Path.of(request.exitFile()), exitCode + "\n");
      }
    } catch (EOFException testsHaveEnded) {
      System.exit(0);
    } catch (Throwable e) {
      // The platform's threads would keep the process alive, and the test waiting.
      e.printStackTrace();
      System.exit(1);
    }
  }
}
