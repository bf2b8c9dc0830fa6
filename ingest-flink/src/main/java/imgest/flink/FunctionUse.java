package imgest.flink;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.StatementSetOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;
import org.apache.flink.table.operations.ddl.CreateViewOperation;

/** Finds the jobs that call the functions: directly, in a view, or in a computed column. */
final class FunctionUse {
  /** Set whenever the planner meets one of the functions. */
  static final AtomicBoolean PLANNED = new AtomicBoolean();

  /** The planner expands computed columns only as a job starts, so these are known by name. */
  private final Set<String> callers = new HashSet<>();

  /** Takes note of a statement that was just parsed, and says whether it is such a job. */
  boolean isJobThatCalls(String statement, Operation operation) {
    if (operation instanceof CreateTableOperation table) {
      if (mentions(statement, "(EMBED_IMAGE|EMBED_TEXT|IMAGE_INFO)") || calls(statement)) {
        remember(table.getTableIdentifier());
      }
    } else if (operation instanceof CreateViewOperation view && calls(statement)) {
      remember(view.getViewIdentifier());
    }
    boolean isAJob =
        operation instanceof ModifyOperation
            || operation instanceof StatementSetOperation
            || operation instanceof QueryOperation;
    return isAJob && calls(statement);
  }

  private void remember(ObjectIdentifier name) {
    callers.add(Pattern.quote(name.getObjectName()));
  }

  private boolean calls(String statement) {
    return PLANNED.get() || callers.stream().anyMatch(name -> mentions(statement, name));
  }

  private static boolean mentions(String statement, String pattern) {
    return Pattern.compile("(?i)(?<!\\w)" + pattern + "(?!\\w)").matcher(statement).find();
  }
}
