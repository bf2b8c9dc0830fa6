package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Iceberg catalog named lake, and a Spark of its own that runs SQL on it, line by line. */
final class Lake implements AutoCloseable {
  private static final String PROGRAM =
      """
      class Sql {
        public static void main(String[] arguments) {
          var spark = org.apache.spark.sql.SparkSession.builder().master("local[1]").getOrCreate();
          new java.io.BufferedReader(new java.io.InputStreamReader(System.in)).lines().forEach(
              sql -> System.out.println(spark.sql(sql).toJSON().collectAsList()));
          spark.stop();
        }
      }
      """;

  final List<String> settings;

  private final Process spark;
  private final Path log;

  Lake(Path folder) throws IOException {
    settings =
        List.of(
            "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
            "spark.sql.catalog.lake.type=hadoop",
            "spark.sql.catalog.lake.warehouse=" + folder.resolve("warehouse"));
    log = folder.resolve("log");
    ProcessBuilder process =
        new AddOn(PlatformTestBase.SPARK, Map.of("SPARK_LOCAL_IP", "127.0.0.1"))
            .java(
                List.of("jars", "connectors"),
                Files.writeString(folder.resolve("Sql.java"), PROGRAM).toString(),
                List.of());
    Stream.concat(
            settings.stream(),
            Stream.of(
                "spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                "spark.sql.catalog.lake.cache-enabled=false",
                "spark.ui.enabled=false",
                "spark.sql.session.timeZone=UTC",
                "spark.sql.shuffle.partitions=1",
                "file.encoding=UTF-8"))
        .forEach(setting -> process.command().add(1, "-D" + setting));
    process.command().add(1, "-XX:TieredStopAtLevel=1");
    spark =
        process
            .directory(folder.toFile())
            .redirectInput(ProcessBuilder.Redirect.PIPE)
            .redirectOutput(ProcessBuilder.Redirect.PIPE)
            .redirectError(log.toFile())
            .start();
  }

  List<String> options() {
    return settings.stream().map(setting -> "--conf=" + setting).toList();
  }

  JsonNode sql(String statement) throws IOException {
    spark.outputWriter(UTF_8).append(statement.replace('\n', ' ')).append('\n').flush();
    String rows = spark.inputReader(UTF_8).readLine();
    assertThat(rows).as(Files.readString(log)).isNotNull();
    return new ObjectMapper().readTree(rows);
  }

  @Override
  public void close() throws Exception {
    spark.getOutputStream().close();
    spark.waitFor();
  }
}
