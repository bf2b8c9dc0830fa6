package imgest.spark;

import static java.util.stream.Collectors.joining;

import imgest.bridge.IcebergTables;
import imgest.bridge.SparkEngine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;

/** Iceberg through Spark's SQL alone, so that any release of it that a platform has will do. */
record Tables(Engine engine) implements IcebergTables {
  private static final String CHANGES = "imgest_changes";

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  private static String name(List<String> table) {
    return table.stream().map(Tables::quoted).collect(joining("."));
  }

  private static String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  private List<Row> sql(String statement) {
    engine.session().conf().set("spark.sql.variable.substitute", false);
    return engine.session().sql(statement).collectAsList();
  }

  @Override
  public Optional<Map<String, String>> properties(List<String> table) {
    if (!engine.session().catalog().tableExists(name(table))) {
      return Optional.empty();
    }
    return Optional.of(
        sql("SHOW TBLPROPERTIES " + name(table)).stream()
            .collect(Collectors.toMap(row -> row.getString(0), row -> row.getString(1))));
  }

  @Override
  public Map<String, String> columns(List<String> table) {
    Map<String, String> types = new LinkedHashMap<>();
    for (StructField field : engine.session().table(name(table)).schema().fields()) {
      types.put(field.name(), field.dataType().catalogString());
    }
    return types;
  }

  @Override
  public List<Map.Entry<Long, String>> lineage(List<String> table) {
    List<Row> current = sql("SELECT snapshot_id FROM " + name(table) + ".refs WHERE name = 'main'");
    Map<Object, Row> snapshots =
        sql("SELECT snapshot_id, parent_id, operation FROM " + name(table) + ".snapshots").stream()
            .collect(Collectors.toMap(row -> row.get(0), row -> row));
    List<Map.Entry<Long, String>> lineage = new ArrayList<>();
    Object id = current.isEmpty() ? null : current.get(0).get(0);
    while (id != null) {
      // An expired snapshot is known only as its child's parent.
      Row snapshot = snapshots.get(id);
      lineage.add(Map.entry((Long) id, snapshot == null ? "expired" : snapshot.getString(2)));
      id = snapshot == null ? null : snapshot.get(1);
    }
    return lineage;
  }

  @Override
  public void create(
      List<String> table, Map<String, String> columns, Map<String, String> properties) {
    sql("CREATE NAMESPACE IF NOT EXISTS " + name(table.subList(0, table.size() - 1)));
    sql(
        "CREATE TABLE IF NOT EXISTS %s (%s) USING iceberg TBLPROPERTIES (%s)"
            .formatted(
                name(table),
                columns.entrySet().stream()
                    .map(column -> quoted(column.getKey()) + " " + column.getValue())
                    .collect(joining(", ")),
                properties.entrySet().stream()
                    .map(each -> literal(each.getKey()) + " = " + literal(each.getValue()))
                    .collect(joining(", "))));
  }

  private static Dataset<Row> select(Dataset<Row> rows, List<String> columns) {
    return rows.select(
        columns.stream().map(column -> functions.col(quoted(column))).toArray(Column[]::new));
  }

  @Override
  public Object read(List<String> table, List<String> columns, String kind) {
    return select(engine.session().table(name(table)), columns)
        .javaRDD()
        .map(
            row ->
                Stream.concat(Stream.of(kind, 0), IntStream.range(0, row.size()).mapToObj(row::get))
                    .toArray());
  }

  @Override
  public void upsert(List<String> table, List<String> columns, Object dataset) {
    List<String> names = columns.stream().map(Tables::quoted).toList();
    merge(
        table,
        columns,
        dataset,
        "UPDATE SET %s WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)"
            .formatted(
                names.stream()
                    .map(column -> "t." + column + " = s." + column)
                    .collect(joining(", ")),
                String.join(", ", names),
                names.stream().map(column -> "s." + column).collect(joining(", "))));
  }

  @Override
  public void delete(List<String> table, String keyColumn, Object dataset) {
    merge(table, List.of(keyColumn), dataset, "DELETE");
  }

  private void merge(List<String> table, List<String> columns, Object dataset, String whenMatched) {
    StructType schema = select(engine.session().table(name(table)), columns).schema();
    engine
        .session()
        .createDataFrame(
            Engine.rdd(dataset)
                .map(
                    item ->
                        RowFactory.create(
                            Arrays.copyOfRange(item, SparkEngine.VALUES, item.length))),
            schema)
        .createOrReplaceTempView(CHANGES);
    sql(
        "MERGE INTO %1$s t USING %2$s s ON t.%3$s = s.%3$s WHEN MATCHED THEN %4$s"
            .formatted(name(table), CHANGES, quoted(columns.get(0)), whenMatched));
  }

  @Override
  public long copy(
      List<String> table,
      Map<String, String> reading,
      List<String> columns,
      String condition,
      Map<String, String> writing,
      Consumer<List<String>> atRisk) {
    Dataset<Row> rows =
        engine.session().read().options(reading).table(name(table)).where(condition);
    CollectionAccumulator<String> found = engine.session().sparkContext().collectionAccumulator();
    long copied = DorisWriter.write(DorisValues.of(select(rows, columns), found), writing);
    if (!found.isZero()) {
      atRisk.accept(found.value().stream().distinct().sorted().toList());
    }
    return copied;
  }
}
