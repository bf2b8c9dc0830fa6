package imgest.cluster;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.bridge.IcebergTables;
import imgest.bridge.SparkEngine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names of catalogs, tables and columns. */
public final class Identifiers {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]{0,254}");

  private Identifiers() {}

  public static String checked(String option, String name) {
    if (!NAME.matcher(name).matches()) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use \"%s\" in %s: it is no identifier. Use letters, digits, _ and -."
              .formatted(name, option));
    }
    return name;
  }

  public static List<String> dotted(String option, String name) {
    return Stream.of(name.split("\\.", -1)).map(part -> checked(option, part)).toList();
  }

  /** Returns the table's properties, or nothing if its catalog has no such table. */
  public static Optional<Map<String, String>> find(
      SparkEngine engine, IcebergTables tables, List<String> table) {
    try {
      Optional<Map<String, String>> found = tables.properties(table);
      if (found.isEmpty()) {
        SparkSessions.requireCatalog(engine, table.get(0));
      }
      return found;
    } catch (IllegalStateException e) {
      SparkSessions.requireCatalog(engine, table.get(0));
      throw e;
    }
  }
}
