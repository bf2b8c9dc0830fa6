package imgest.api;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What started a run, for its record.
 *
 * @param parameters texts, numbers, booleans and lists of them
 */
@Internal
public record RunOrigin(String name, Map<String, Object> parameters) {
  public static final RunOrigin LIBRARY = new RunOrigin("library", Map.of());

  /** An address may carry a login or a key. */
  private static final Pattern SECRET_OF_AN_ADDRESS =
      Pattern.compile(
          "(?<=://)[^/@\\s]*:\\S*@|(?i)(?<=[?&])[\\w-]*(key|token|password|secret)=[^&#]*");

  public RunOrigin {
    parameters = withoutSecrets(parameters);
  }

  public static Map<String, Object> withoutSecrets(Map<String, Object> parameters) {
    Map<String, Object> shown = new LinkedHashMap<>(parameters);
    shown.replaceAll(
        (key, value) ->
            value instanceof String text && text.contains("://")
                ? SECRET_OF_AN_ADDRESS.matcher(text).replaceAll("")
                : value);
    return shown;
  }

  /** Says whether it is one of a worker's many runs, most of which have nothing to do. */
  public boolean isAWorkers() {
    return parameters.containsKey("trigger");
  }

  /** Adds parameters, where it has none of that name. */
  public RunOrigin with(Map<String, Object> more) {
    Map<String, Object> all = new LinkedHashMap<>(parameters);
    more.forEach(all::putIfAbsent);
    return new RunOrigin(name, all);
  }
}
