package imgest.spark;

import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.spark.sql.SparkSession;

/**
 * Runs command lines in a process that the platform tests keep warm. Each gets a Spark context of
 * its own. The line {@code lake STATEMENT KEY=VALUE...} runs SQL instead, and prints its rows.
 */
public final class SparkCommands implements ToIntFunction<List<String>> {
  @Override
  public int applyAsInt(List<String> words) {
    if (!words.get(0).equals("lake")) {
      return Main.run(words.stream().skip(1).toArray(String[]::new));
    }
    SparkSession.Builder builder = SparkSession.builder().master("local[1]");
    words.stream()
        .skip(2)
        .map(setting -> setting.split("=", 2))
        .forEach(sides -> builder.config(sides[0], sides[1]));
    try (SparkSession spark = builder.getOrCreate()) {
      System.out.println(spark.sql(words.get(1)).toJSON().collectAsList());
    }
    return 0;
  }
}
