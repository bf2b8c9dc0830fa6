package imgest.source;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.io.File;
import java.nio.file.FileSystems;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * A pattern of --include or --exclude. As in .gitignore, one without a slash matches a name at any
 * depth, and one with a slash starts at the root. That one also matches as a shell would have
 * completed it: as an absolute path, or from the working folder. Case is ignored.
 */
final class Glob {
  private static final Pattern SLASH_BETWEEN_NAMES = Pattern.compile("(?<=[^\\\\])/(?![^{]*})");

  private final boolean anyDepth;
  private final List<PathMatcher> belowRoot;
  private final List<PathMatcher> absolute;

  /** The pattern up to each of its slashes, in both of those forms. */
  private final List<PathMatcher> starts;

  Glob(String pattern, Path workingFolder) {
    String trimmed = pattern.replaceFirst("/+$", "");
    this.anyDepth = !trimmed.contains("/");
    String relative = trimmed.replaceFirst("^\\.?/", "");
    String here =
        workingFolder
            .toString()
            .replace('\\', '/')
            .replaceAll("[*?\\[{]", "\\\\$0")
            .replaceFirst("/$", "");
    String whole = new File(trimmed).isAbsolute() ? trimmed : here + "/" + relative;
    try {
      this.starts =
          anyDepth ? List.of() : Stream.of(relative, whole).flatMap(Glob::starts).toList();
      this.belowRoot = forms(relative);
      this.absolute = anyDepth ? List.of() : forms(whole);
    } catch (PatternSyntaxException e) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use the pattern %s: %s. Write a glob such as '*.png' or '2024/**'."
              .formatted(pattern, e.getDescription()),
          e);
    }
  }

  /** Java's double star needs a folder to match, where people expect it to match none too. */
  private static List<PathMatcher> forms(String glob) {
    return Stream.of(glob, glob.replace("**/", ""))
        .map(
            form ->
                FileSystems.getDefault().getPathMatcher("glob:" + form.toLowerCase(Locale.ROOT)))
        .toList();
  }

  private static Stream<PathMatcher> starts(String glob) {
    return SLASH_BETWEEN_NAMES
        .matcher(glob)
        .results()
        .flatMap(slash -> forms(glob.substring(0, slash.start())).stream());
  }

  /** Returns the starts of the pattern that a folder matches, which decide what matches in it. */
  List<PathMatcher> startsMatched(Path root, Path folder) {
    return starts.stream()
        .filter(
            start ->
                start.matches(lowerCase(root.relativize(folder)))
                    || start.matches(lowerCase(folder)))
        .toList();
  }

  /** Says whether it matches the entry, or a folder between that and the root. */
  boolean matches(Path root, Path entry) {
    for (Path path = entry; path != null && !path.equals(root); path = path.getParent()) {
      if (anyDepth
          ? any(belowRoot, path.getFileName())
          : any(belowRoot, root.relativize(path)) || any(absolute, path)) {
        return true;
      }
    }
    return false;
  }

  private static boolean any(List<PathMatcher> forms, Path path) {
    Path subject = lowerCase(path);
    return forms.stream().anyMatch(form -> form.matches(subject));
  }

  private static Path lowerCase(Path path) {
    try {
      return Path.of(path.toString().toLowerCase(Locale.ROOT));
    } catch (InvalidPathException e) {
      return path;
    }
  }
}
