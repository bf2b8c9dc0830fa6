package imgest.run;

import imgest.api.RunOptions;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.settings.Configuration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The settings that a run's record shows: those that were changed, and can hold no secret. */
final class RunParameters {
  private RunParameters() {}

  static Map<String, Object> of(Configuration settings, RunOptions options) {
    Map<String, Object> all = new LinkedHashMap<>();
    Settings values = settings.values().with(options.settings());
    for (Setting<?> setting : Setting.in(Setting.Group.values())) {
      if (setting.isRecorded()) {
        values.find(setting).ifPresent(value -> all.put(setting.field(), plain(value)));
      }
    }
    all.put("threads", settings.encoder().threads());
    all.put("listed_files", options.listed().map(List::size).orElse(0));
    all.put("export", Objects.toString(options.export(), ""));
    all.values().removeIf(Set.<Object>of("", "auto", "0/1", 0, false, List.of())::contains);
    return all;
  }

  private static Object plain(Object value) {
    return value instanceof Number || value instanceof Boolean || value instanceof List
        ? value
        : value.toString();
  }
}
