package imgest.cli.command;

import imgest.api.settings.Setting.Group;

/** The options that say which store a command uses, and how it reaches buckets. */
public final class StoreOptions extends SettingOptions {
  StoreOptions() {
    super(Group.STORE, Group.COLUMNS, Group.S3);
  }
}
