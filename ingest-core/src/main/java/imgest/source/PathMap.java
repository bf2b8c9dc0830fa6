package imgest.source;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Translates between paths on this machine and the keys in a store, by whole segments. */
public final class PathMap {

  public static final PathMap NONE = new PathMap(List.of());

  private final List<Rule> rules;

  /** Both sides end in their separator. */
  private record Rule(String from, String to) {
    Rule reversed() {
      return new Rule(to, from);
    }

    String apply(String path) {
      char oldSeparator = from.charAt(from.length() - 1);
      return to + path.substring(from.length()).replace(oldSeparator, to.charAt(to.length() - 1));
    }
  }

  private PathMap(List<Rule> rules) {
    this.rules = rules;
  }

  /** Returns a map that also stores what is under {@code local} as under {@code stored}. */
  public PathMap with(Path local, String stored) {
    String separator = stored.contains("\\") && !stored.contains("/") ? "\\" : "/";
    Rule added = new Rule(prefix(local), stored.endsWith(separator) ? stored : stored + separator);
    for (Rule rule : rules) {
      if (rule.from.equals(added.from) || rule.to.equals(added.to)) {
        throw new ImgestException(
            ErrorCode.INVALID_ARGUMENT,
            Message.of(
                "Cannot map %s to %s: %s is already mapped to %s. Name each folder once in %s.",
                added.from, added.to, rule.from, rule.to, Setting.PATH_MAP));
      }
    }
    return new PathMap(Stream.concat(rules.stream(), Stream.of(added)).toList());
  }

  public String toStored(String local) {
    return translate(local, UnaryOperator.identity());
  }

  public String toLocal(String stored) {
    return translate(stored, Rule::reversed);
  }

  String storedPrefix(Path folder) {
    return toStored(prefix(folder));
  }

  /** Returns the prefixes of every key under the folder, its own first. */
  public List<String> storedPrefixes(Path folder) {
    String prefix = prefix(folder);
    Stream<String> inner =
        rules.stream().filter(rule -> rule.from.startsWith(prefix)).map(Rule::to);
    return outermost(Stream.concat(Stream.of(toStored(prefix)), inner).toList());
  }

  /** The same for a prefix of a bucket or of URLs, whose items are stored under their addresses. */
  public List<String> storedPrefixes(Location folder) {
    return folder instanceof Location.Local local
        ? storedPrefixes(local.path())
        : List.of(Locations.text(folder.resolve("")));
  }

  private String translate(String path, UnaryOperator<Rule> direction) {
    Rule best = null;
    for (Rule stated : rules) {
      Rule rule = direction.apply(stated);
      if (path.startsWith(rule.from) && (best == null || rule.from.length() > best.from.length())) {
        best = rule;
      }
    }
    return best == null ? path : best.apply(path);
  }

  /** Returns the folder's absolute path with a separator at its end. */
  static String prefix(Path folder) {
    String path = FileNames.text(folder);
    return path.endsWith(File.separator) ? path : path + File.separator;
  }

  /** Drops repeats, and prefixes that lie within another. */
  static List<String> outermost(List<String> prefixes) {
    TreeSet<String> outer = new TreeSet<>();
    for (String prefix : new TreeSet<>(prefixes)) {
      if (outer.isEmpty() || !prefix.startsWith(outer.last())) {
        outer.add(prefix);
      }
    }
    return prefixes.stream().distinct().filter(outer::contains).toList();
  }
}
