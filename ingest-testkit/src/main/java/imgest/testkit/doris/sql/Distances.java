package imgest.testkit.doris.sql;

import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.sql.Expression.Call;
import imgest.testkit.doris.sql.Expression.Cast;
import imgest.testkit.doris.sql.Expression.ColumnName;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Index;
import imgest.testkit.doris.storage.Row;
import imgest.testkit.doris.storage.Schema;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The vector functions. Even the approximate ones are computed exactly. */
final class Distances {
  static final String APPROXIMATE = "_approximate";
  static final String BAIDU_FUNCTION = "ann_distance";

  private static final Set<String> EXACT =
      Set.of("l2_distance", "inner_product", "cosine_distance");
  private static final Set<String> APACHE_INDEXED =
      Set.of("l2_distance" + APPROXIMATE, "inner_product" + APPROXIMATE);

  private Distances() {}

  /** Returns whether this is a function that the server can answer from an ANN index. */
  static boolean isIndexed(Call call, ServerKind kind) {
    return kind == ServerKind.BAIDU
        ? call.name().equals(BAIDU_FUNCTION)
        : APACHE_INDEXED.contains(call.name());
  }

  /** Binds the call, or returns empty if this server has no such function. */
  static Optional<Term> bind(Call call, Binder binder, ServerKind kind, @Nullable Schema schema) {
    if (!(EXACT.contains(call.name()) || isIndexed(call, kind))
        || call.arguments().size() != 2
        || call.distinct()) {
      return Optional.empty();
    }
    Index index = indexOn(call, schema).orElse(null);
    Expression query = call.arguments().get(1);
    String metric = call.name().replace(APPROXIMATE, "");
    if (call.name().equals(BAIDU_FUNCTION)) {
      if (index == null) {
        throw DorisException.of("ann_distance needs a column with an ann index");
      }
      metric = index.metric();
      query = new Cast(query, ColumnType.of(ColumnType.Base.FLOAT_ARRAY));
    }
    Term left = binder.bind(call.arguments().get(0));
    Term right = binder.bind(query);
    if (!left.type().isVector() || !right.type().isVector()) {
      throw DorisException.of(
          "Can not find the compatibility function signature: %s(%s, %s)"
              .formatted(call.name(), left.type().sql(), right.type().sql()));
    }
    if (index != null && isIndexed(call, kind) && !(query instanceof ColumnName)) {
      // Checked here as well as on each row, so that an empty table refuses it too.
      requireSameLength(index.dimension(), floats(right.of(Row.of())).length);
    }
    return Optional.of(term(metric, left, right));
  }

  /** Returns the ANN index on the call's first argument. */
  static Optional<Index> indexOn(Call call, @Nullable Schema schema) {
    return schema != null
            && !call.arguments().isEmpty()
            && call.arguments().get(0) instanceof ColumnName column
        ? schema.index(Index.Type.ANN, column.name())
        : Optional.empty();
  }

  private static Term term(String metric, Term left, Term right) {
    return new Term(
        ColumnType.of(ColumnType.Base.FLOAT),
        row -> (float) compute(metric, floats(left.of(row)), floats(right.of(row))));
  }

  private static double compute(String metric, float[] a, float[] b) {
    requireSameLength(a.length, b.length);
    return switch (metric) {
      case "inner_product" -> dot(a, b);
      // Baidu does not say what its "ip" reports. Negated, it sorts nearest first like the others.
      case "ip" -> -dot(a, b);
      case "cosine", "cosine_distance" -> 1 - dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
      default -> euclidean(a, b);
    };
  }

  private static double dot(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (double) a[i] * b[i];
    }
    return sum;
  }

  private static double euclidean(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      double difference = (double) a[i] - b[i];
      sum += difference * difference;
    }
    return Math.sqrt(sum);
  }

  private static float[] floats(@Nullable Object array) {
    if (array instanceof float[] singles) {
      return singles;
    }
    if (!(array instanceof double[] doubles)) {
      throw DorisException.backend(
          "INVALID_ARGUMENT",
          "A distance function's argument cannot be null or have null elements");
    }
    float[] singles = new float[doubles.length];
    for (int i = 0; i < singles.length; i++) {
      singles[i] = (float) doubles[i];
    }
    return singles;
  }

  private static void requireSameLength(int stored, int query) {
    if (stored != query) {
      throw DorisException.backend(
          "INVALID_ARGUMENT",
          "Query vector has dimension %s, but the column's is %s".formatted(query, stored));
    }
  }
}
