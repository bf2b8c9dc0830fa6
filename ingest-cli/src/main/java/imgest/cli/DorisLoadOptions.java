package imgest.cli;

import imgest.api.settings.Setting.Group;

/** The options of every command that may write to a Doris table. */
final class DorisLoadOptions extends SettingOptions {
  DorisLoadOptions() {
    super(Group.LOAD);
  }
}
