package imgest.bridge;

import java.util.List;
import java.util.Map;

/**
 * The saved catalogs. A table is named by catalog, database and table. Each failure says what is
 * wrong.
 */
public interface DorisCatalogs {
  /** Returns the connector's options for each catalog, without contacting any. */
  Map<String, Map<String, String>> connections();

  void requireLogin(String catalog);

  /** Returns each column's type as Doris spells it. */
  Map<String, String> columns(List<String> table);

  void requireReadable(List<String> table);

  /** Returns the further options of a sink that writes these columns, or all if none is named. */
  Map<String, String> sinkOptions(List<String> table, List<String> columns);
}
