package imgest.testkit.doris.sql;

import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.sql.Expression.Cast;
import imgest.testkit.doris.sql.Expression.InList;
import imgest.testkit.doris.storage.Casts;
import imgest.testkit.doris.storage.Change;
import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.RowValidator;
import imgest.testkit.doris.storage.Schema;
import imgest.testkit.doris.storage.Table;
import imgest.testkit.doris.storage.WriteMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** INSERT, DELETE and TRUNCATE. */
final class Writes {
  private static final int MAX_DELETE_IN_VALUES = 1024;

  private final Session session;

  Writes(Session session) {
    this.session = session;
  }

  Result truncate(TableName name) {
    session.user().require(Privilege.LOAD);
    session.cluster().database(session.databaseOr(name.database())).table(name.table()).truncate();
    return Result.DONE;
  }

  Result insert(TableName name, List<String> listed, List<List<Expression>> rows) {
    Table table = session.plannedTable(name, Privilege.LOAD);
    Schema schema = table.schema();
    List<String> targets =
        listed.isEmpty() ? schema.columns().stream().map(Column::name).toList() : listed;
    checkTargets(schema, targets);
    RowValidator validator =
        new RowValidator(schema, true, WriteMode.WHOLE_ROW, Casts.CLUSTER_ZONE);
    List<Change> changes = new ArrayList<>();
    for (List<Expression> row : rows) {
      if (row.size() != targets.size()) {
        throw DorisException.of("Column count doesn't match value count");
      }
      Map<String, @Nullable String> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      for (int i = 0; i < row.size(); i++) {
        fields.put(
            targets.get(i),
            Binder.literalText(row.get(i) instanceof Cast cast ? cast.operand() : row.get(i)));
      }
      try {
        changes.add(validator.validate(fields));
      } catch (RowValidator.FilteredRowException e) {
        throw DorisException.of(
            "Insert has filtered data in strict mode. first_error_msg: " + e.getMessage());
      }
    }
    table.write(changes, WriteMode.WHOLE_ROW);
    return Result.affected(changes.size());
  }

  Result delete(TableName name, Expression where) {
    Table table = session.plannedTable(name, Privilege.LOAD);
    Schema schema = table.schema();
    Term condition = new Binder(schema.columns()).condition(where);
    if (!schema.unique()) {
      if (!where.conjuncts().allMatch(test -> isDeletePredicate(test, schema))) {
        throw DorisException.of("delete command on aggregate/duplicate table is not explainable");
      }
      // Doris stores the predicate without looking at any row, so it has no count to report.
      table.removeIf(condition::holds);
      return Result.DONE;
    }
    // Doris writes each key back with the delete sign and nothing else, which an ANN index refuses.
    Set<Integer> keys =
        IntStream.range(0, schema.keys().size()).boxed().collect(Collectors.toSet());
    List<Change> tombstones =
        table.rowsInKeyOrder().stream()
            .filter(condition::holds)
            .map(row -> new Change(row, keys, true))
            .toList();
    table.write(tombstones, WriteMode.PARTIAL);
    return Result.affected(tombstones.size());
  }

  private static void checkTargets(Schema schema, List<String> targets) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String target : targets) {
      boolean deleteSign = schema.unique() && target.equalsIgnoreCase(Schema.DELETE_SIGN);
      if (!deleteSign && Column.find(schema.columns(), target) < 0) {
        throw DorisException.of("Unknown column '" + target + "' in target table.");
      }
      if (!seen.add(target)) {
        throw DorisException.coded(1110, "42000", "Column '" + target + "' specified twice");
      }
    }
    for (Column column : schema.columns()) {
      if (column.isRequired() && !seen.contains(column.name())) {
        throw DorisException.of("Column has no default value, column=" + column.name());
      }
    }
  }

  private static boolean isDeletePredicate(Expression test, Schema schema) {
    if (test instanceof InList in && in.values().size() > MAX_DELETE_IN_VALUES) {
      return false;
    }
    return test.simplyFilteredColumn()
        .map(name -> schema.columns().get(Column.find(schema.columns(), name)).type())
        .filter(type -> !type.isComplex() && !type.isFloatingPoint())
        .isPresent();
  }
}
