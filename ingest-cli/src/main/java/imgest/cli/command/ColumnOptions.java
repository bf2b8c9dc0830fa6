package imgest.cli.command;

import imgest.api.settings.Setting.Group;

/** The options that name a Doris table's two columns. */
public final class ColumnOptions extends SettingOptions {
  ColumnOptions() {
    super(Group.COLUMNS);
  }
}
