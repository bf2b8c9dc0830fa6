package imgest.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import imgest.api.ImgestException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** Reads a workflow's YAML, and checks all that can be checked without running it. */
public final class WorkflowFile {
  private static final int FORMAT = 1;

  private final Map<String, Operator> operators = new LinkedHashMap<>();

  /** Knows the built-in operators, and these. */
  public WorkflowFile(Operator... more) {
    Stream.concat(
            Stream.of(new LoaderOperator(), new IngestOperator(), new ExportOperator()),
            Stream.of(more))
        .forEach(operator -> operators.put(operator.name(), operator));
  }

  /** Returns the "image ingest" template. */
  public static byte[] presetBytes() {
    try {
      return IOUtils.resourceToByteArray(
          "imgest/workflows/image-ingest.yaml", WorkflowFile.class.getClassLoader());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the template, or this operator alone if the template does not have it. */
  public Workflow presetWith(String typed) {
    Operator operator = operator(typed);
    try {
      Workflow preset =
          parse(YamlNode.read("the template", new ByteArrayInputStream(presetBytes())));
      return preset.operators().contains(operator.name())
          ? preset
          : new Workflow("", List.of(new WorkflowStep(operator, Map.of(), Set.of())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Workflow read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return parse(YamlNode.read(file.toString(), in));
    } catch (IOException e) {
      throw ImgestException.invalid(
          "Cannot read %s: %s. Check the path, or write one with `imgest workflow init`."
              .formatted(file, ImgestException.reason(e)));
    }
  }

  private Operator operator(String typed) {
    return requireNonNull(operators.get(NameMatcher.match(typed, "operator", operators.keySet())));
  }

  private Workflow parse(YamlNode root) {
    Map<String, YamlNode> top = root.entries("key", List.of("format", "name", "steps"));
    YamlNode format = top.get("format");
    if (format != null && !format.text().matches(FORMAT + "(\\.0)?")) {
      throw format.wrong(
          "This imgest reads format %s, not \"%s\". Upgrade imgest, or mend the number."
              .formatted(FORMAT, format.text()));
    }
    YamlNode listed = top.get("steps");
    if (listed == null || listed.isEmpty() || listed.items().isEmpty()) {
      throw requireNonNullElse(listed, root)
          .wrong("There are no steps. List some under \"steps:\".");
    }
    List<WorkflowStep> steps = new ArrayList<>();
    for (YamlNode item : listed.items()) {
      WorkflowStep step = step(item);
      requireInOrder(step.operator(), steps, item);
      steps.add(step);
    }
    return new Workflow(Optional.ofNullable(top.get("name")).map(YamlNode::text).orElse(""), steps);
  }

  private WorkflowStep step(YamlNode item) {
    Map<String, YamlNode> keys = item.entries("key", List.of("operator", "parameters"));
    YamlNode named = keys.get("operator");
    if (named == null) {
      throw item.wrong("This step names no operator. Add \"operator: NAME\".");
    }
    String typed = named.text();
    WorkflowStep blank =
        new WorkflowStep(named.explained(() -> operator(typed)), Map.of(), Set.of());
    Map<String, String> values = new LinkedHashMap<>();
    YamlNode parameters = keys.get("parameters");
    if (parameters != null) {
      parameters
          .entries(blank.operator().name() + " parameter", blank.names())
          .forEach(
              (name, value) -> {
                String text = value.text();
                values.put(name, value.explained(() -> blank.checked(name, text)));
              });
    }
    return new WorkflowStep(blank.operator(), values, Set.of());
  }

  private static void requireInOrder(Operator next, List<WorkflowStep> earlier, YamlNode place) {
    List<String> names = earlier.stream().map(step -> step.operator().name()).toList();
    if (names.contains(next.name())) {
      throw place.wrong(next.name() + " is there twice. Give the second a workflow of its own.");
    }
    Optional<String> missing = next.follows().filter(needed -> !names.contains(needed));
    if (missing.isPresent()) {
      throw place.wrong(
          "%s reads what %s gives. Put that step before it.".formatted(next.name(), missing.get()));
    }
  }
}
