package imgest.testkit.doris.sql;

import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.net.FrontendAddress;
import imgest.testkit.doris.net.LoopbackServer;
import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.Database;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Row;
import imgest.testkit.doris.storage.Schema;
import imgest.testkit.doris.storage.Table;
import java.util.List;
import java.util.stream.IntStream;

/** SHOW and DESC. */
final class Descriptions {
  private final Session session;

  Descriptions(Session session) {
    this.session = session;
  }

  Result databases() {
    return Result.ofStrings(
        List.of("Database"),
        new InformationSchema(session).databaseNames().stream().map(name -> Row.of(name)).toList());
  }

  Result tables(String name) {
    Database database = session.cluster().database(name);
    List<Table> tables = session.user().seesTables() ? database.tables() : List.of();
    return Result.ofStrings(
        List.of("Tables_in_" + name),
        tables.stream().map(table -> Row.of(table.schema().name())).toList());
  }

  /** Some releases let any user list the nodes, but a client cannot count on it. */
  private void requireOperator() {
    if (!session.user().has(Privilege.NODE)) {
      throw DorisException.coded(
          1227,
          "42000",
          "Access denied; you need (at least one of) the (ADMIN/OPERATOR) privilege(s) for this"
              + " operation");
    }
  }

  Result frontends() {
    requireOperator();
    FrontendAddress address = session.cluster().frontend();
    return Result.ofStrings(
        List.of("Name", "Host", "HttpPort", "QueryPort", "ArrowFlightSqlPort", "IsMaster", "Alive"),
        List.of(
            Row.of(
                "fe_1",
                LoopbackServer.HOST,
                address.httpPort(),
                address.queryPort(),
                -1,
                "true",
                "true")));
  }

  Result backends() {
    requireOperator();
    return Result.ofStrings(
        List.of("BackendId", "Host", "HttpPort", "Alive", "SystemDecommissioned"),
        IntStream.range(0, session.cluster().backendCount())
            .mapToObj(
                i ->
                    Row.of(10_001 + i, LoopbackServer.HOST, session.backendPort(), "true", "false"))
            .toList());
  }

  Result describe(TableName name) {
    return briefColumns(schema(name, "DESCRIBE"), "Yes", "No", "true", "false");
  }

  Result columns(TableName name) {
    return briefColumns(schema(name, "SHOW COLUMNS"), "YES", "NO", "YES", "NO");
  }

  Result fullColumns(TableName name) {
    Schema schema = schema(name, "SHOW COLUMNS");
    return Result.ofStrings(
        List.of(
            "Field",
            "Type",
            "Collation",
            "Null",
            "Key",
            "Default",
            "Extra",
            "Privileges",
            "Comment"),
        schema.columns().stream()
            .map(
                column ->
                    Row.of(
                        column.name(),
                        column.type().sql(),
                        "",
                        column.nullable() ? "YES" : "NO",
                        schema.isKey(column.name()) ? "YES" : "NO",
                        column.defaultText(),
                        extra(schema, column),
                        "",
                        column.comment()))
            .toList());
  }

  Result indexes(TableName name) {
    return Result.ofStrings(
        List.of(
            "Table",
            "Non_unique",
            "Key_name",
            "Seq_in_index",
            "Column_name",
            "Collation",
            "Cardinality",
            "Sub_part",
            "Packed",
            "Null",
            "Index_type",
            "Comment",
            "Properties"),
        schema(name, "SHOW INDEX").indexes().stream()
            .map(
                index ->
                    Row.of(
                        name.table(),
                        "",
                        index.name(),
                        "",
                        index.column(),
                        "",
                        "",
                        "",
                        "",
                        "",
                        index.type().name(),
                        index.comment(),
                        SchemaPrinter.properties(index)))
            .toList());
  }

  Result createTable(TableName name) {
    Table table = table(name, "SHOW CREATE TABLE");
    if (table.isMaterializedView()) {
      throw DorisException.of(
          "not support async materialized view, please use `show create materialized view`");
    }
    return Result.ofStrings(
        List.of("Table", "Create Table"),
        List.of(Row.of(name.table(), SchemaPrinter.createTable(table.schema()))));
  }

  private static Result briefColumns(
      Schema schema, String nullable, String notNull, String key, String notKey) {
    return Result.ofStrings(
        List.of("Field", "Type", "Null", "Key", "Default", "Extra"),
        schema.columns().stream()
            .map(
                column ->
                    Row.of(
                        column.name(),
                        column.type().sql(),
                        column.nullable() ? nullable : notNull,
                        schema.isKey(column.name()) ? key : notKey,
                        column.defaultText(),
                        extra(schema, column)))
            .toList());
  }

  private static String extra(Schema schema, Column column) {
    return schema.isKey(column.name()) ? "" : "NONE";
  }

  private Schema schema(TableName name, String command) {
    return table(name, command).schema();
  }

  private Table table(TableName name, String command) {
    String database = session.databaseOr(name.database());
    if (!session.user().seesTables()) {
      throw session.user().denied(command, database + ": " + name.table());
    }
    return session.cluster().database(database).table(name.table());
  }
}
