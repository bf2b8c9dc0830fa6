package imgest.testkit.doris.storage;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text of an ARRAY, MAP or STRUCT. It looks like JSON but is not: quotes are optional and
 * of either kind, and a backslash is merely dropped, so {@code \n} is the letter n. A wrong shape
 * makes the value NULL; a member that cannot be cast becomes NULL alone, even in strict mode.
 */
record ComplexText(ZoneId zone) {
  /** The text between two separators, and the separator after it. The last is given a comma. */
  private record Piece(String text, char separator) {}

  @Nullable Object parse(String text, ColumnType type) {
    boolean array = type.isArray();
    if (!text.startsWith(array ? "[" : "{") || !text.endsWith(array ? "]" : "}")) {
      return null;
    }
    List<Piece> pieces = split(text.substring(1, text.length() - 1), array ? "," : ",:");
    if (array) {
      return pieces.stream().map(piece -> member(piece, type.member(0))).toList();
    }
    return type.base() == ColumnType.Base.MAP ? map(pieces, type) : struct(pieces, type.members());
  }

  private @Nullable Object map(List<Piece> pieces, ColumnType type) {
    if (!arePairs(pieces)) {
      return null;
    }
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < pieces.size(); i += 2) {
      entries.put(member(pieces.get(i), type.member(0)), member(pieces.get(i + 1), type.member(1)));
    }
    return entries;
  }

  /**
   * Doris 4.0 wants every field, in the declared order, all named or none. Later code matches names
   * in any order, but a client cannot count on it.
   */
  private @Nullable Object struct(List<Piece> pieces, List<Column> fields) {
    boolean named = pieces.size() == 2 * fields.size() && arePairs(pieces);
    boolean positional =
        pieces.size() == fields.size() && pieces.stream().allMatch(each -> each.separator == ',');
    if (!named && !positional && !pieces.isEmpty()) {
      return null;
    }
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      Column field = fields.get(i);
      if (named && !unquote(pieces.get(2 * i).text).equals(field.name())) {
        return null;
      }
      values.put(
          field.name(),
          pieces.isEmpty() ? null : member(pieces.get(named ? 2 * i + 1 : i), field.type()));
    }
    return values;
  }

  private @Nullable Object member(Piece piece, ColumnType type) {
    if (piece.text.equalsIgnoreCase("null")) {
      return null;
    }
    String text = unquote(piece.text);
    if (type.isBoundedText() || type.base() == ColumnType.Base.STRING) {
      // Doris strips quotes once for any member and once more for a string.
      return unquote(text).replaceAll("(?s)\\\\(.?)", "$1");
    }
    return Casts.cast(text, type, zone);
  }

  private static boolean arePairs(List<Piece> pieces) {
    for (int i = 0; i < pieces.size(); i++) {
      if (pieces.get(i).separator != (i % 2 == 0 ? ':' : ',')) {
        return false;
      }
    }
    return true;
  }

  /** Until mid-2026 Doris 4.x took an escaped quote for a quote. Every kind plays that reader. */
  private static List<Piece> split(String text, String separators) {
    List<Piece> pieces = new ArrayList<>();
    char quote = 0;
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (quote != 0) {
        quote = next == quote ? 0 : quote;
      } else if (next == '"' || next == '\'') {
        quote = next;
      } else if (next == '[' || next == '{') {
        depth++;
      } else if (next == ']' || next == '}') {
        depth--;
      } else if (depth == 0 && separators.indexOf(next) >= 0) {
        pieces.add(new Piece(text.substring(start, i).trim(), next));
        start = i + 1;
      }
    }
    if (!text.isEmpty()) {
      pieces.add(new Piece(text.substring(start).trim(), ','));
    }
    return pieces;
  }

  private static String unquote(String text) {
    boolean quoted =
        text.length() >= 2
            && (text.startsWith("\"") || text.startsWith("'"))
            && text.charAt(0) == text.charAt(text.length() - 1);
    return quoted ? text.substring(1, text.length() - 1) : text;
  }
}
