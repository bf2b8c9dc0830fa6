package imgest.workflow;

import static java.util.stream.Collectors.joining;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunOrigin;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Some steps, in order. No two operators have a parameter of the same name. */
public final class Workflow {
  private final String name;
  private final List<WorkflowStep> steps;

  Workflow(String name, List<WorkflowStep> steps) {
    this.name = name;
    this.steps = List.copyOf(steps);
  }

  public List<String> operators() {
    return steps.stream().map(step -> step.operator().name()).toList();
  }

  public List<String> parameters() {
    return steps.stream().flatMap(step -> step.names().stream()).toList();
  }

  /** Returns the parameters that need a value before it can run. */
  public List<String> unset() {
    return steps.stream().flatMap(WorkflowStep::unset).toList();
  }

  /** Returns the parameters that have a value, without what may be a secret. */
  public Map<String, Object> values() {
    Map<String, Object> all = new LinkedHashMap<>();
    steps.forEach(step -> all.putAll(step.values()));
    return RunOrigin.withoutSecrets(all);
  }

  /** Sets a parameter. An empty value unsets it. */
  public Workflow with(String typed, String value) {
    String parameter = NameMatcher.match(typed, "parameter", parameters());
    return new Workflow(
        name,
        steps.stream()
            .map(
                step ->
                    step.names().contains(parameter) ? step.with(parameter, value.strip()) : step)
            .toList());
  }

  /** Returns one of its steps alone. */
  public Workflow only(String typed) {
    String operator = NameMatcher.match(typed, "step", operators());
    return new Workflow(name, List.of(steps.get(operators().indexOf(operator))));
  }

  /**
   * Runs the steps, up to the first that fails.
   *
   * @param input the manifest for the first step, if it reads one
   * @param output where to keep the last step's manifest
   */
  public void run(WorkflowHost host, @Nullable Path input, @Nullable Path output) {
    if (!unset().isEmpty()) {
      throw ImgestException.invalid(
          "Cannot run without %s. Add %s, or write that into the file."
              .formatted(
                  String.join(" and ", unset()),
                  unset().stream().map(each -> "--set " + each + "=...").collect(joining(" "))));
    }
    Map<String, Manifest> manifests = given(input);
    if (output != null) {
      Manifest.checkWritable(output);
    }
    steps.forEach(
        step ->
            onBehalfOf(step, host, () -> step.operator().checkBeforehand(arguments(step), host)));
    try (ManifestFolder scratch = new ManifestFolder()) {
      for (WorkflowStep step : steps) {
        Operator operator = step.operator();
        boolean last = step.equals(steps.get(steps.size() - 1));
        Path written = last && output != null ? output : scratch.file(operator.name());
        Manifest read = operator.follows().map(manifests::get).orElse(null);
        onBehalfOf(
            step,
            host,
            () ->
                host.finished(operator.name(), operator.run(arguments(step), read, written, host)));
        manifests.put(operator.name(), Manifest.open(written, operator.name()));
      }
    }
  }

  private Map<String, Manifest> given(@Nullable Path input) {
    Operator first = steps.get(0).operator();
    Map<String, Manifest> manifests = new HashMap<>();
    if (first.follows().isPresent()) {
      String earlier = first.follows().get();
      if (input == null) {
        throw ImgestException.invalid(
            "Cannot run %s by itself without --input. Name the manifest that %s wrote."
                .formatted(first.name(), earlier));
      }
      manifests.put(earlier, Manifest.open(input, earlier));
    } else if (input != null) {
      throw ImgestException.invalid(first.name() + " reads no manifest. Leave --input out.");
    }
    return manifests;
  }

  private void onBehalfOf(WorkflowStep step, WorkflowHost host, Runnable work) {
    try {
      work.run();
    } catch (ImgestException failure) {
      ImgestException e = new ParameterWording(parameters()).settle(failure);
      if (e.code() != ErrorCode.INVALID_ARGUMENT) {
        steps.stream()
            .filter(other -> !other.equals(step))
            .forEach(other -> other.operator().anotherFailed(arguments(other), host, e));
      }
      throw e;
    }
  }

  private StepArguments arguments(WorkflowStep step) {
    Map<String, Object> all = new LinkedHashMap<>();
    if (!name.isEmpty()) {
      all.put("workflow", name);
    }
    all.putAll(values());
    return new StepArguments(step.values(), step.overridden(), all);
  }
}
