package imgest.cluster.sync;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says how well values of an Iceberg type, as Spark spells it, fit a Doris type. */
final class ColumnFit {
  /** The digits of each whole type's largest value. */
  private static final Map<String, Integer> WHOLE =
      Map.of("tinyint", 3, "smallint", 5, "int", 10, "bigint", 19, "largeint", 39);

  private static final Set<String> TEXT = Set.of("string", "text", "varchar", "char");
  private static final Set<String> ANYTHING = Set.of("json", "jsonb", "variant");
  private static final Pattern TYPE =
      Pattern.compile(
          "(?s)\\s*([a-z_]+?)(?:v[23]|32|64|128|256)?\\s*(?:[(<](.*)[)>])?(?:\\s+not null)?\\s*");

  /** From the best to the worst. */
  enum Fit {
    EXACT,
    /** Values may be rounded, refused or turned into another kind. */
    INEXACT,
    NONE
  }

  private record Type(String name, List<String> parts) {
    static Type parse(String text) {
      Matcher type = TYPE.matcher(text.toLowerCase(Locale.ROOT));
      return type.matches()
          ? new Type(type.group(1), split(requireNonNullElse(type.group(2), "")))
          : new Type(text, List.of());
    }

    int number(int index) {
      return index < parts.size() && parts.get(index).matches("\\d{1,9}")
          ? Integer.parseInt(parts.get(index))
          : 0;
    }
  }

  private ColumnFit() {}

  private static List<String> split(String list) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int at = 0; at < list.length(); at++) {
      char next = list.charAt(at);
      depth += next == '<' || next == '(' ? 1 : next == '>' || next == ')' ? -1 : 0;
      if (next == ',' && depth == 0) {
        parts.add(list.substring(start, at).strip());
        start = at + 1;
      }
    }
    parts.add(list.substring(start).strip());
    return parts;
  }

  static Fit of(String iceberg, String doris) {
    Type from = Type.parse(iceberg);
    Type to = Type.parse(doris);
    if (TEXT.contains(to.name()) || ANYTHING.contains(to.name())) {
      return exactIf(TEXT.contains(from.name()) || ANYTHING.contains(to.name()));
    }
    return switch (from.name()) {
      case "array", "map", "struct" ->
          from.name().equals(to.name()) && from.parts().size() == to.parts().size()
              ? nested(from, to)
              : Fit.NONE;
      case "boolean" ->
          to.name().equals("boolean") || WHOLE.containsKey(to.name()) ? Fit.EXACT : Fit.NONE;
      case "date" -> to.name().startsWith("date") ? Fit.EXACT : Fit.NONE;
      case "timestamp", "timestamp_ntz" ->
          to.name().startsWith("date") ? exactIf(to.number(0) == 6) : Fit.NONE;
      // A day is often kept as text.
      case "string" -> to.name().startsWith("date") ? Fit.INEXACT : Fit.NONE;
      case "float", "double" ->
          to.name().matches("float|double|decimal")
              ? exactIf(to.name().equals("double") || to.name().equals(from.name()))
              : Fit.NONE;
      case "decimal" -> number(from.number(0) - from.number(1), from.number(1), to);
      default -> WHOLE.containsKey(from.name()) ? number(WHOLE.get(from.name()), 0, to) : Fit.NONE;
    };
  }

  private static Fit number(int digits, int decimals, Type to) {
    if (WHOLE.containsKey(to.name())) {
      return decimals > 0 ? Fit.NONE : exactIf(digits <= WHOLE.get(to.name()));
    }
    return switch (to.name()) {
      case "decimal" -> exactIf(digits <= to.number(0) - to.number(1) && decimals <= to.number(1));
      case "float", "double" -> Fit.INEXACT;
      default -> Fit.NONE;
    };
  }

  /** Doris takes a struct's fields by their order. */
  private static Fit nested(Type from, Type to) {
    Fit worst = Fit.EXACT;
    for (int i = 0; i < from.parts().size(); i++) {
      boolean named = from.name().equals("struct");
      String[] ours = (named ? from.parts().get(i) : ":" + from.parts().get(i)).split(":", 2);
      String[] theirs = (named ? to.parts().get(i) : ":" + to.parts().get(i)).split(":", 2);
      boolean same =
          ours.length == 2
              && theirs.length == 2
              && ours[0].equals(theirs[0].replace("`", "").strip());
      worst = Collections.max(List.of(worst, same ? of(ours[1], theirs[1]) : Fit.NONE));
    }
    return worst;
  }

  private static Fit exactIf(boolean exact) {
    return exact ? Fit.EXACT : Fit.INEXACT;
  }
}
