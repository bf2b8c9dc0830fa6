package imgest.cli.command;

import imgest.api.settings.Setting.Group;

/** The options that say which model runs and how, and how pictures are fetched for it. */
public final class ModelOptions extends SettingOptions {
  ModelOptions() {
    super(Group.MODEL, Group.WEB);
  }
}
