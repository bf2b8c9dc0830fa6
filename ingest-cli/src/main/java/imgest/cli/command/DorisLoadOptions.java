package imgest.cli.command;

import imgest.api.settings.Setting.Group;

/** The options of every command that may write to a Doris table. */
public final class DorisLoadOptions extends SettingOptions {
  DorisLoadOptions() {
    super(Group.LOAD);
  }
}
