package imgest.flink;

import java.util.Set;
import org.apache.doris.flink.catalog.doris.DorisSchemaFactory;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;

/** Picks the conditions that the connector turns into correct SQL, and prepares them for it. */
final class Conditions {
  private static final Set<FunctionDefinition> OPERATORS =
      Set.of(
          BuiltInFunctionDefinitions.EQUALS,
          BuiltInFunctionDefinitions.NOT_EQUALS,
          BuiltInFunctionDefinitions.LESS_THAN,
          BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL,
          BuiltInFunctionDefinitions.GREATER_THAN,
          BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL,
          BuiltInFunctionDefinitions.AND,
          BuiltInFunctionDefinitions.OR,
          BuiltInFunctionDefinitions.LIKE,
          BuiltInFunctionDefinitions.IS_NULL,
          BuiltInFunctionDefinitions.IS_NOT_NULL);

  private Conditions() {}

  /**
   * Says whether the condition would reach Doris with its meaning. The connector leaves out a CAST
   * and any third operand, writes null for a function under IS NULL, and escapes no text for SQL or
   * for the JSON around it.
   */
  static boolean canSend(ResolvedExpression condition) {
    if (condition instanceof CallExpression call) {
      return OPERATORS.contains(call.getFunctionDefinition())
          && call.getChildren().size() <= 2
          && call.getResolvedChildren().stream().allMatch(Conditions::canSend);
    }
    return (condition instanceof FieldReferenceExpression
            || condition instanceof ValueLiteralExpression)
        && condition.asSummaryString().matches("[^\"\\\\\\p{Cntrl}]*");
  }

  static ResolvedExpression withQuotedColumns(ResolvedExpression condition) {
    if (condition instanceof CallExpression call) {
      return call.replaceArgs(
          call.getResolvedChildren().stream().map(Conditions::withQuotedColumns).toList(),
          call.getOutputDataType());
    }
    return condition instanceof FieldReferenceExpression column
        ? new FieldReferenceExpression(
            DorisSchemaFactory.identifier(column.getName()),
            column.getOutputDataType(),
            column.getInputIndex(),
            column.getFieldIndex())
        : condition;
  }
}
