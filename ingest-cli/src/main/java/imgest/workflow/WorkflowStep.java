package imgest.workflow;

import imgest.api.ImgestException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An operator with its values.
 *
 * @param overridden the names that were set after the file was read
 */
record WorkflowStep(Operator operator, Map<String, String> values, Set<String> overridden) {
  WorkflowStep {
    values = new LinkedHashMap<>(values);
    values.values().removeIf(String::isEmpty);
  }

  List<String> names() {
    return operator.parameters().stream().map(Parameter::name).toList();
  }

  /** Returns the value, if the parameter of this name can take it. */
  String checked(String name, String value) {
    try {
      operator.parameters().stream()
          .filter(parameter -> parameter.name().equals(name) && !value.isEmpty())
          .forEach(parameter -> parameter.check().accept(value));
    } catch (ImgestException e) {
      throw new ParameterWording(names()).settle(e);
    }
    return value;
  }

  WorkflowStep with(String name, String value) {
    Map<String, String> changed = new LinkedHashMap<>(values);
    changed.put(name, checked(name, value));
    Set<String> names = new HashSet<>(overridden);
    names.add(name);
    return new WorkflowStep(operator, changed, names);
  }

  Stream<String> unset() {
    return operator.parameters().stream()
        .filter(parameter -> parameter.required() && !values.containsKey(parameter.name()))
        .map(Parameter::name);
  }
}
