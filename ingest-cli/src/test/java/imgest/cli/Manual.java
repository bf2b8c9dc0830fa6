package imgest.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Markdown pages under a checkout or an unpacked zip. */
record Manual(Path root) {
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

  List<Path> pages() throws IOException {
    try (Stream<Path> files =
        Files.find(
            root,
            3,
            (file, attributes) ->
                root.relativize(file)
                    .toString()
                    .matches("(docs/.*|(models/|sql/|fixtures/)?README[^/]*)\\.md"))) {
      return files.toList();
    }
  }

  /** Returns a page's shell blocks as one script. */
  String script(String page) throws IOException {
    return Pattern.compile("(?s)```sh\n(.*?)```")
        .matcher(Files.readString(root.resolve(page)))
        .results()
        .map(block -> block.group(1))
        .collect(Collectors.joining());
  }

  /** Returns its commands, each on one line and without its comment. */
  List<String> commands(String page) throws IOException {
    return script(page)
        .replaceAll("\\\\\n *", "")
        .lines()
        .map(line -> line.replaceFirst("(^| +)#.*", ""))
        .filter(line -> !line.isEmpty())
        .toList();
  }

  List<String> brokenLinks() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : pages()) {
      for (MatchResult link :
          LINK.matcher(Files.readString(page).replaceAll("(?s)<!--.*?-->|```.*?```", ""))
              .results()
              .toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
          broken.add(root.relativize(page) + ": " + link.group());
        }
      }
    }
    return broken;
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readString(page)
        .replaceAll("(?s)```.*?```", "")
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(
            heading ->
                heading
                    .replaceFirst("#+ ", "")
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N} _-]", "")
                    .replace(' ', '-'))
        .toList();
  }
}
