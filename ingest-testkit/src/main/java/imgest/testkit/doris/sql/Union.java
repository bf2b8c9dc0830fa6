package imgest.testkit.doris.sql;

import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Row;
import java.util.ArrayList;
import java.util.List;

/** One SELECT, or several joined by UNION ALL. */
record Union(List<Select> branches) {
  /** Parses what follows the first SELECT. */
  static Union parse(Tokens tokens) {
    List<Select> branches = new ArrayList<>();
    do {
      branches.add(new SelectParser(tokens).select());
    } while (tokens.accept("UNION", "ALL", "SELECT"));
    if (branches.size() > 1 && branches.stream().anyMatch(Select::sortsOrCuts)) {
      throw DorisException.unsupported("ORDER BY or LIMIT in a UNION");
    }
    return new Union(branches);
  }

  Result run(Session session) {
    List<Result> results = branches.stream().map(each -> new Query(session, each).run()).toList();
    Result first = results.get(0);
    List<Row> rows = new ArrayList<>();
    for (Result result : results) {
      if (result.columns().size() != first.columns().size()) {
        throw DorisException.of("Operands have unequal number of columns");
      }
      if (!types(result).equals(types(first))) {
        throw DorisException.unsupported("a UNION of columns that differ in type");
      }
      // Branches run side by side in Doris, so no client may rely on their order.
      rows.addAll(0, result.rows());
    }
    return new Result(first.columns(), rows, 0);
  }

  private static List<ColumnType> types(Result result) {
    return result.columns().stream().map(Column::type).toList();
  }
}
