package imgest.cli.command;

import imgest.api.settings.Setting.Group;

/** The options that say which model runs, and how. */
public final class ModelOptions extends SettingOptions {
  ModelOptions() {
    super(Group.MODEL);
  }
}
