package imgest.run;

import static java.util.Objects.requireNonNullElse;

import imgest.api.RunOptions;
import imgest.api.Shard;
import imgest.settings.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The settings that a run's record shows: those that were changed, and can hold no secret. */
final class RunParameters {
  private RunParameters() {}

  static Map<String, Object> of(Settings settings, RunOptions options) {
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("model", requireNonNullElse(settings.model(), ""));
    all.put("dim", settings.dimension());
    all.put("engine", settings.encoder().engine().name().toLowerCase(Locale.ROOT));
    all.put("precision", settings.encoder().precision().name().toLowerCase(Locale.ROOT));
    all.put("threads", settings.encoder().threads());
    all.put("batch_size", settings.encoder().batchSize());
    all.put("listed_files", options.listed().map(List::size).orElse(0));
    all.put("include", options.include());
    all.put("exclude", options.exclude());
    Shard shard = options.shard();
    all.put("shard", shard.count() == 1 ? "" : shard.index() + "/" + shard.count());
    all.put("prune", options.prune());
    all.put("reembed", options.reembed());
    all.put("retry_failed", options.retryFailed());
    all.put("skip_existing", options.skipExisting());
    all.put("all_files", options.allFiles());
    all.put("hidden", options.hidden());
    all.put("export", Objects.toString(options.export(), ""));
    all.values().removeIf(Set.<Object>of("", "auto", 0, false, List.of())::contains);
    return all;
  }
}
