package imgest.cli;

import imgest.api.settings.Setting.Group;

/** The options that name a Doris table's two columns. */
final class ColumnOptions extends SettingOptions {
  ColumnOptions() {
    super(Group.COLUMNS);
  }
}
