package imgest.streaming;

import imgest.api.ImgestException;
import imgest.api.settings.Setting;
import imgest.api.settings.Setting.Group;
import imgest.api.settings.Settings;
import imgest.api.settings.Wording;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * What the functions of a Flink job are told. Flink's pages show a job's parameters, so imgest
 * writes neither the store nor a login there.
 *
 * @param weights those that the table was checked against, or empty
 */
public record JobParameters(Settings settings, String weights) {
  /** A statement should say soon that Doris is away. */
  public static final Settings DEFAULTS = Settings.NONE.with(Setting.RETRIES, 2);

  /** The names of the parameters. */
  public static final Wording NAMES = setting -> "imgest." + setting.name();

  private static final String WEIGHTS = "imgest.weights";

  /** Reads a job's parameters, and takes what they leave open from a task manager's variables. */
  public static JobParameters read(
      UnaryOperator<String> parameters, Map<String, String> environment) {
    List<Setting<?>> known =
        Setting.in(Group.STORE, Group.COLUMNS, Group.S3, Group.WEB, Group.MODEL, Group.LIMITS);
    Settings settings =
        Settings.NONE
            .completed(known, setting -> parameters.apply(NAMES.name(setting)))
            // Only the job says which table its vectors must fit.
            .completed(
                known, setting -> setting == Setting.STORE ? "" : setting.variableIn(environment));
    return new JobParameters(DEFAULTS.with(settings), parameters.apply(WEIGHTS));
  }

  Map<String, String> toMap() {
    if (settings.find(Setting.S3_ENDPOINT).orElse("").contains("@")) {
      throw ImgestException.invalid(
          "Cannot use that %s. Write a URL without a login.", Setting.S3_ENDPOINT);
    }
    List<Setting<?>> sent =
        new ArrayList<>(Setting.in(Group.MODEL, Group.S3, Group.WEB, Group.LIMITS));
    sent.add(Setting.PATH_MAP);
    Map<String, String> all = new HashMap<>(Map.of(WEIGHTS, weights));
    sent.forEach(setting -> all.put(NAMES.name(setting), settings.text(setting).orElse("")));
    all.values().removeIf(String::isEmpty);
    return all;
  }
}
