package imgest.workflow;

import imgest.api.ImgestException;
import imgest.io.TextInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A place in a YAML file, whose errors give its line. Values stay the text that was typed, so a
 * table named {@code no} or {@code 010} keeps its name.
 */
record YamlNode(String file, Node node) {
  private static final int MAX_BYTES = 1 << 20;

  static YamlNode read(String file, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw unreadable(file, "it is over the limit of 1 MiB. Name a workflow file");
    }
    String text =
        TextInput.decode(bytes)
            .orElseThrow(() -> unreadable(file, "it is not UTF-8 text. Save it as UTF-8"));
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    List<YamlNode> documents = new ArrayList<>();
    try {
      new org.yaml.snakeyaml.Yaml(options)
          .composeAll(new StringReader(text))
          .forEach(root -> documents.add(new YamlNode(file, root)));
    } catch (MarkedYAMLException e) {
      // Its own message quotes the line, which may hold a secret.
      throw ImgestException.invalid(
          "%s, line %s: This is not YAML: %s. %s."
              .formatted(file, e.getProblemMark().getLine() + 1, e.getProblem(), remedy(e)));
    } catch (YAMLException e) {
      throw unreadable(file, e.getMessage() + ". Save it as plain UTF-8 text");
    }
    documents.removeIf(YamlNode::isEmpty);
    if (documents.isEmpty()) {
      throw unreadable(file, "it is empty. `imgest workflow init` writes one to start from");
    }
    if (documents.size() > 1) {
      throw documents.get(1).wrong("A second document starts here. Keep one workflow in a file.");
    }
    return documents.get(0);
  }

  private static String remedy(MarkedYAMLException error) {
    String problem = error.getContext() + " " + error.getProblem();
    if (problem.contains("TAB")) {
      return "Indent with spaces";
    }
    if (problem.contains("double-quoted")) {
      return "Close the quote, and put a value with backslashes in single quotes";
    }
    return problem.contains("alias")
        ? "Put a value that starts with * in quotes"
        : "Check the indentation here and above, and that each name is followed by an ASCII colon"
            + " and a space";
  }

  private static ImgestException unreadable(String file, String causeAndRemedy) {
    return ImgestException.invalid("Cannot read " + file + ": " + causeAndRemedy + ".");
  }

  boolean isEmpty() {
    return node instanceof ScalarNode scalar
        && (scalar.getTag().equals(Tag.NULL) || scalar.getValue().isBlank());
  }

  String text() {
    if (!(node instanceof ScalarNode scalar)) {
      throw wrong("Expected a single value. Put it in quotes if it starts with [ or {.");
    }
    return isEmpty() ? "" : scalar.getValue().strip();
  }

  List<YamlNode> items() {
    if (!(node instanceof SequenceNode sequence)) {
      throw wrong("Expected a list. Start each item with \"- \".");
    }
    return sequence.getValue().stream().map(item -> new YamlNode(file, item)).toList();
  }

  /** Returns the entries by their valid names, which are what this kind of key may be. */
  Map<String, YamlNode> entries(String kind, Collection<String> valid) {
    if (isEmpty()) {
      return Map.of();
    }
    if (!(node instanceof MappingNode mapping)) {
      throw wrong("Expected lines of \"name: value\", each with an ASCII colon and a space.");
    }
    Map<String, YamlNode> entries = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      YamlNode key = new YamlNode(file, entry.getKeyNode());
      String typed = key.text();
      String name = key.explained(() -> NameMatcher.match(typed, kind, valid));
      if (entries.put(name, new YamlNode(file, entry.getValueNode())) != null) {
        throw key.wrong(name + " is given twice. Keep one.");
      }
    }
    return entries;
  }

  /** Puts this place before the message of a failure. */
  <T> T explained(Supplier<T> step) {
    try {
      return step.get();
    } catch (ImgestException e) {
      throw wrong(e.getMessage());
    }
  }

  ImgestException wrong(String message) {
    return ImgestException.invalid(
        "%s, line %s: %s".formatted(file, node.getStartMark().getLine() + 1, message));
  }
}
