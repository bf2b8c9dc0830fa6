package imgest.flink;

import java.util.List;
import java.util.function.ToIntFunction;

/** Runs command lines in a process that the platform tests keep warm. */
public final class FlinkCommands implements ToIntFunction<List<String>> {
  @Override
  public int applyAsInt(List<String> words) {
    return Main.run(words.toArray(String[]::new));
  }
}
