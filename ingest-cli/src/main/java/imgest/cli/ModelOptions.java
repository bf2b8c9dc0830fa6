package imgest.cli;

import imgest.api.settings.Setting.Group;

/** The options that say which model runs, and how. */
final class ModelOptions extends SettingOptions {
  ModelOptions() {
    super(Group.MODEL);
  }
}
