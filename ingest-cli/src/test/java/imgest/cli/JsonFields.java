package imgest.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Gathers the name and kind of every JSON field that it is shown, to compare with a listing. */
final class JsonFields {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Set<String> found = new HashSet<>();

  /** Fails if one command's JSON Lines lack a field of a listing. */
  static void assertLinesKeep(String listing, String command, String lines) throws IOException {
    JsonFields fields = new JsonFields();
    fields.addLines(command, lines);
    fields.assertKeeps(listing);
  }

  /** Adds an item that is no field, such as an exit code. */
  void add(String item) {
    found.add(item);
  }

  /** Adds the fields of JSON Lines, each under its line's type. */
  void addLines(String source, String lines) throws IOException {
    for (String line : lines.lines().toList()) {
      JsonNode object = JSON.readTree(line);
      add(source + ": " + object.path("type").asText("$"), object);
    }
  }

  /** Adds a value and all that it holds. A null has no kind, so it may later be of any. */
  void add(String name, JsonNode value) {
    if (value.isObject()) {
      value.properties().forEach(field -> add(name + "." + field.getKey(), field.getValue()));
    } else {
      value.forEach(element -> add(name + "[]", element));
    }
    if (value.isNull()) {
      found.add(name);
    } else {
      String kind = value.isIntegralNumber() ? "integer" : value.getNodeType().name();
      found.add(name + " is " + kind.toLowerCase(Locale.ROOT));
    }
  }

  /** Fails if an item of a listing has not been added. */
  void assertKeeps(String listing) throws IOException {
    Set<String> withKind = new HashSet<>();
    found.stream()
        .filter(item -> item.contains(" is "))
        .forEach(item -> withKind.add(item.substring(0, item.lastIndexOf(" is "))));
    found.removeAll(withKind);
    // A listing names a field without a kind only if it was never seen with one.
    Release.listing(listing, found).stream().filter(withKind::contains).forEach(found::add);
    Release.assertKept(listing, found);
  }
}
