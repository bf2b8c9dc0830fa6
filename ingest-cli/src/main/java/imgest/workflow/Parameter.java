package imgest.workflow;

import imgest.Imgest;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * A setting of an operator.
 *
 * @param check throws {@link ImgestException} for a value that cannot be used
 */
public record Parameter(String name, boolean required, Consumer<String> check) {
  public static Parameter required(String name) {
    return new Parameter(name, true, value -> {});
  }

  public static Parameter text(String name) {
    return checked(name, value -> {});
  }

  public static Parameter checked(String name, Consumer<String> check) {
    return new Parameter(name, false, check);
  }

  public static Parameter number(String name, IntConsumer check) {
    return checked(name, value -> check.accept(StepArguments.number(name, value)));
  }

  /** A setting of the core, under its own name. */
  static Parameter of(Setting<?> setting) {
    return checked(
        setting.field(),
        value -> Imgest.builder().with(Settings.NONE.withText(setting, value)).configuration());
  }

  public static Parameter flag(String name) {
    return checked(name, value -> StepArguments.flag(name, value));
  }
}
