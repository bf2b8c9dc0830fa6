package imgest.workflow;

import imgest.api.ImgestException;
import imgest.api.settings.Setting;
import imgest.api.settings.Wording;
import java.util.List;

/** Writes a setting as the workflow's parameter, or else as the flag that its commands take. */
record ParameterWording(List<String> parameters) implements Wording {
  @Override
  public String name(Setting<?> setting) {
    return parameters.contains(setting.field()) ? setting.field() : FLAGS.name(setting);
  }

  /** The value may come from the file, so there may be nothing on the command line to leave out. */
  @Override
  public String leaveOut(Setting<?> setting) {
    return parameters.contains(setting.field())
        ? "Add --set " + setting.field() + "= to unset it"
        : FLAGS.leaveOut(setting);
  }

  /** Returns the failure as plain text, so that the command line does not word it again. */
  ImgestException settle(ImgestException error) {
    return new ImgestException(error.code(), error.wordedAs(this).getMessage(), error);
  }
}
