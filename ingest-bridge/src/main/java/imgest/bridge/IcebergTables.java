package imgest.bridge;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Iceberg tables, by the parts of their names, through the catalogs of {@link SparkEngine}. */
public interface IcebergTables {
  /** Returns nothing if there is no such table. */
  Optional<Map<String, String>> properties(List<String> table);

  /** Returns each column's type as Spark spells it, in order. */
  Map<String, String> columns(List<String> table);

  /** Returns the id and operation of the current snapshot and its ancestors, newest first. */
  List<Map.Entry<Long, String>> lineage(List<String> table);

  void create(List<String> table, Map<String, String> columns, Map<String, String> properties);

  /** Returns a dataset of items of this kind. */
  Object read(List<String> table, List<String> columns, String kind);

  /** Writes a dataset in one commit, each row replacing any with its first column. */
  void upsert(List<String> table, List<String> columns, Object dataset);

  void delete(List<String> table, String keyColumn, Object dataset);

  /**
   * Copies rows to Doris, and returns how many.
   *
   * @param reading Iceberg's options
   * @param condition in Spark's SQL
   * @param writing the connector's options
   * @param atRisk is given, afterwards, the columns whose nested strings an older Doris may
   *     misread, if there are any
   */
  long copy(
      List<String> table,
      Map<String, String> reading,
      List<String> columns,
      String condition,
      Map<String, String> writing,
      Consumer<List<String>> atRisk);
}
