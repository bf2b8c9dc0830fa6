package imgest.cli.command;

import imgest.ImgestBuilder;
import imgest.api.settings.Setting;
import imgest.api.settings.Setting.Group;
import imgest.api.settings.Settings;
import imgest.api.settings.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** A mixin that gives a command one option for each setting of some groups. */
abstract class SettingOptions {
  private final Map<Setting<?>, OptionSpec> options = new LinkedHashMap<>();

  SettingOptions(Group... groups) {
    Setting.in(groups).forEach(setting -> options.put(setting, option(setting)));
  }

  private static OptionSpec option(Setting<?> setting) {
    ValueType<?> type = setting.type();
    OptionSpec.Builder option =
        OptionSpec.builder("--" + setting.name())
            .type(type.repeated() ? List.class : type.typedAs())
            .auxiliaryTypes(type.typedAs())
            // picocli reads a description as a format.
            .description(setting.help().replace("%", "%%"));
    return (setting.label().isEmpty() ? option : option.paramLabel(setting.label())).build();
  }

  @Spec
  void addTo(CommandSpec mixin) {
    options.values().forEach(mixin::addOption);
  }

  /** Returns what the command line and the variables have set. */
  public Settings settings() {
    Settings all = Settings.NONE;
    for (Map.Entry<Setting<?>, OptionSpec> option : options.entrySet()) {
      Object typed = option.getValue().getValue();
      all = typed == null ? all : all.withTyped(option.getKey(), typed);
    }
    return all;
  }

  public ImgestBuilder applyTo(ImgestBuilder builder) {
    return builder.with(settings());
  }
}
