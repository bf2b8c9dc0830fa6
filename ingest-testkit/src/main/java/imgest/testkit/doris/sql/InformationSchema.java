package imgest.testkit.doris.sql;

import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.Database;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Row;
import imgest.testkit.doris.storage.Schema;
import imgest.testkit.doris.storage.Table;
import imgest.testkit.doris.storage.User;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The catalog's own tables, holding only what the session's user may see. */
final class InformationSchema {
  private static final String NAME = "information_schema";
  private static final String MYSQL = "mysql";
  private static final String STATISTICS = "__internal_schema";
  private static final String CATALOG = "internal";

  private final User user;
  private final List<Database> databases;
  private final ServerKind kind;

  InformationSchema(Session session) {
    this.user = session.user();
    this.databases = session.cluster().databasesSeenBy(session.user());
    this.kind = session.cluster().kind();
  }

  static boolean isNamed(String database) {
    return database.equalsIgnoreCase(NAME);
  }

  static boolean isSystem(String database) {
    return isNamed(database) || database.equals(MYSQL) || database.equals(STATISTICS);
  }

  /** Every user may read two of them. The third shows only to those with a global privilege. */
  static List<String> systemDatabases(User user) {
    return user.seesTables() ? List.of(STATISTICS, NAME, MYSQL) : List.of(NAME, MYSQL);
  }

  List<String> databaseNames() {
    return Stream.concat(systemDatabases(user).stream(), databases.stream().map(Database::name))
        .sorted()
        .toList();
  }

  Result table(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "schemata" ->
          Result.ofStrings(
              List.of("CATALOG_NAME", "SCHEMA_NAME"),
              databaseNames().stream().map(database -> Row.of(CATALOG, database)).toList());
      case "tables" -> tables();
      case "columns" -> columns();
      default -> throw DorisException.unsupported(NAME + "." + name);
    };
  }

  private Result tables() {
    List<Row> rows = new ArrayList<>();
    for (Database database : databases) {
      for (Table table : database.tables()) {
        // Older releases report a missing comment as the table's type, and Baidu's base is unknown.
        String comment = table.schema().comment();
        rows.add(
            Row.of(
                CATALOG,
                database.name(),
                table.schema().name(),
                "BASE TABLE",
                "Doris",
                comment.isEmpty() && kind == ServerKind.BAIDU ? "OLAP" : comment));
      }
    }
    return Result.ofStrings(
        List.of(
            "TABLE_CATALOG", "TABLE_SCHEMA", "TABLE_NAME", "TABLE_TYPE", "ENGINE", "TABLE_COMMENT"),
        rows);
  }

  private Result columns() {
    List<Column> header =
        new ArrayList<>(
            Column.strings(
                List.of(
                    "TABLE_CATALOG",
                    "TABLE_SCHEMA",
                    "TABLE_NAME",
                    "COLUMN_NAME",
                    "COLUMN_DEFAULT",
                    "IS_NULLABLE",
                    "DATA_TYPE",
                    "COLUMN_TYPE",
                    "COLUMN_KEY",
                    "COLUMN_COMMENT")));
    Stream.of(
            "ORDINAL_POSITION",
            "CHARACTER_MAXIMUM_LENGTH",
            "NUMERIC_PRECISION",
            "NUMERIC_SCALE",
            "COLUMN_SIZE",
            "DECIMAL_DIGITS")
        .forEach(name -> header.add(Column.of(name, ColumnType.BIGINT)));
    List<Row> rows = new ArrayList<>();
    for (Database database : databases) {
      for (Table table : database.tables()) {
        for (int i = 0; i < table.schema().columns().size(); i++) {
          rows.add(column(database.name(), table.schema(), i));
        }
      }
    }
    return new Result(header, rows, 0);
  }

  private static Row column(String database, Schema schema, int position) {
    Column column = schema.columns().get(position);
    ColumnType type = column.type();
    String keyModel = schema.unique() ? "UNI" : "DUP";
    return Row.of(
        CATALOG,
        database,
        schema.name(),
        column.name(),
        column.defaultText(),
        column.nullable() ? "YES" : "NO",
        MysqlTypes.dataType(type),
        MysqlTypes.columnType(type),
        schema.isKey(column.name()) ? keyModel : "",
        column.comment(),
        position + 1L,
        MysqlTypes.characterLength(type),
        MysqlTypes.precision(type),
        MysqlTypes.scale(type),
        MysqlTypes.columnSize(type),
        MysqlTypes.scale(type));
  }
}
