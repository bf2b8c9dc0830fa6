package imgest.run;

import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.settings.Configuration;
import imgest.source.Locations;
import imgest.state.RunLog;
import imgest.state.RunRecorder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Starts the records of runs. */
public final class RunRecords {
  private RunRecords() {}

  /** Starts the record of a run over these roots into the store with this name. */
  public static RunRecorder start(
      Configuration settings, String store, List<Location> roots, RunOptions options) {
    if (options.dryRun()) {
      return RunRecorder.unrecorded();
    }
    return RunRecorder.queued(
        new RunLog(settings.stateOf(store)),
        options.origin().with(parameters(settings, roots, options)),
        settings.listener());
  }

  /** Returns the settings that a record shows: those that were changed, and can hold no secret. */
  private static Map<String, Object> parameters(
      Configuration settings, List<Location> roots, RunOptions options) {
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("roots", roots.stream().map(Locations::text).map(Location.OnWeb::shown).toList());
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
