package imgest.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real Iceberg catalog named lake, with its tables in a folder. */
record Lake(WarmPlatform spark, Path warehouse) {
  /** Returns what tells Spark of the catalog, as KEY=VALUE. */
  List<String> settings() {
    return List.of(
        "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.lake.type=hadoop",
        "spark.sql.catalog.lake.warehouse=" + warehouse);
  }

  List<String> options() {
    return settings().stream().map(setting -> "--conf=" + setting).toList();
  }

  /** Runs a statement in a Spark session that shares no setting with any command's. */
  JsonNode sql(String statement) throws Exception {
    List<String> words =
        new ArrayList<>(
            List.of(
                "lake",
                statement,
                "spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                "spark.sql.session.timeZone=UTC",
                "spark.sql.shuffle.partitions=1"));
    words.addAll(settings());
    return new ObjectMapper().readTree(spark.run(words, Map.of()).out());
  }
}
