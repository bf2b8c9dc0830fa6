package imgest.testkit.doris.sql;

import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Schema;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Recognises a statement and binds it to the code that runs it. */
final class CommandParser {
  private final Tokens tokens;
  private final Session session;

  CommandParser(String sql, Session session) {
    this.tokens = new Tokens(sql);
    this.session = session;
  }

  /** Returns the statement, not yet run, so that a late syntax error leaves nothing changed. */
  Supplier<Result> parse() {
    Supplier<Result> command = command();
    tokens.expectEnd();
    return command;
  }

  private Supplier<Result> command() {
    if (tokens.accept("SELECT")) {
      Union union = Union.parse(tokens);
      return () -> union.run(session);
    }
    if (tokens.accept("SHOW")) {
      return show(new Descriptions(session));
    }
    if (tokens.accept("DESC") || tokens.accept("DESCRIBE")) {
      return onTable(new Descriptions(session)::describe);
    }
    if (tokens.accept("SET")) {
      Map<String, String> assignments = SessionParser.assignments(tokens);
      return done(() -> assignments.forEach(session.variables()::set));
    }
    if (tokens.accept("USE")) {
      String database = tokens.name();
      return done(() -> session.use(database));
    }
    if (tokens.accept("SYNC")) {
      return done(session.cluster()::sync);
    }
    if (tokens.accept("COMMIT") || tokens.accept("ROLLBACK")) {
      // Without BEGIN, which is not supported, each statement has already committed.
      return () -> Result.DONE;
    }
    if (tokens.accept("INSERT", "INTO")) {
      return insert();
    }
    if (tokens.accept("DELETE", "FROM")) {
      TableName name = tokens.tableName();
      if (tokens.at(Token.Kind.END)) {
        throw DorisException.of("Where clause is not set");
      }
      tokens.expect("WHERE");
      Expression where = new ExpressionParser(tokens).expression();
      return () -> {
        Result result = new Writes(session).delete(name, where);
        // A follower forwards a write to the master, and waits until it has replayed it.
        session.cluster().sync();
        return result;
      };
    }
    return definition(new Definitions(session));
  }

  private Supplier<Result> definition(Definitions definitions) {
    if (tokens.accept("CREATE", "DATABASE")) {
      boolean ifAbsent = tokens.accept("IF", "NOT", "EXISTS");
      String name = tokens.name();
      return done(() -> definitions.createDatabase(name, ifAbsent));
    }
    if (tokens.accept("CREATE")) {
      tokens.expect("TABLE");
      boolean ifAbsent = tokens.accept("IF", "NOT", "EXISTS");
      TableName name = tokens.tableName();
      Schema schema = new CreateTableParser(tokens).schema(name.table());
      return done(() -> definitions.createTable(name, schema, ifAbsent));
    }
    if (tokens.accept("DROP", "DATABASE")) {
      boolean ifPresent = tokens.accept("IF", "EXISTS");
      String name = tokens.name();
      tokens.accept("FORCE");
      return done(() -> definitions.dropDatabase(name, ifPresent));
    }
    if (tokens.accept("DROP", "TABLE")) {
      boolean ifPresent = tokens.accept("IF", "EXISTS");
      TableName name = tokens.tableName();
      tokens.accept("FORCE");
      return done(() -> definitions.dropTable(name, ifPresent));
    }
    tokens.expect("TRUNCATE", "TABLE");
    return onTable(new Writes(session)::truncate);
  }

  private Supplier<Result> insert() {
    TableName name = tokens.tableName();
    List<String> columns = tokens.peek().is("(") ? tokens.parenthesized(tokens::name) : List.of();
    tokens.expect("VALUES");
    ExpressionParser expressions = new ExpressionParser(tokens);
    List<List<Expression>> rows =
        tokens.commaSeparated(() -> tokens.parenthesized(expressions::expression));
    return () -> new Writes(session).insert(name, columns, rows);
  }

  private Supplier<Result> show(Descriptions descriptions) {
    if (tokens.accept("DATABASES")) {
      return descriptions::databases;
    }
    if (tokens.accept("BACKENDS")) {
      return descriptions::backends;
    }
    if (tokens.accept("FRONTENDS")) {
      return descriptions::frontends;
    }
    if (tokens.accept("GRANTS")) {
      return () -> Grants.of(session.user());
    }
    if (tokens.accept("WARNINGS")) {
      return () -> Result.ofStrings(List.of("Level", "Code", "Message"), List.of());
    }
    if (tokens.accept("TABLES")) {
      String database = tokens.accept("FROM") ? tokens.name() : null;
      return () -> descriptions.tables(session.databaseOr(database));
    }
    if (tokens.accept("CREATE", "TABLE")) {
      return onTable(descriptions::createTable);
    }
    if (tokens.accept("FULL", "COLUMNS", "FROM")) {
      return onTableFromDatabase(descriptions::fullColumns);
    }
    if (tokens.accept("COLUMNS", "FROM")) {
      return onTableFromDatabase(descriptions::columns);
    }
    tokens.expect("INDEX", "FROM");
    return onTableFromDatabase(descriptions::indexes);
  }

  private Supplier<Result> onTable(Function<TableName, Result> action) {
    TableName name = tokens.tableName();
    return () -> action.apply(name);
  }

  private Supplier<Result> onTableFromDatabase(Function<TableName, Result> action) {
    TableName written = tokens.tableName();
    TableName name =
        tokens.accept("FROM") ? new TableName(tokens.name(), written.table()) : written;
    return () -> action.apply(name);
  }

  private static Supplier<Result> done(Runnable action) {
    return () -> {
      action.run();
      return Result.DONE;
    };
  }
}
