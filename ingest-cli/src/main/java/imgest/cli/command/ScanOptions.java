package imgest.cli.command;

import imgest.api.settings.Setting.Group;

/** The options that say which files a run takes, and which rows it may delete. */
public final class ScanOptions extends SettingOptions {
  ScanOptions() {
    super(Group.SCAN, Group.LIMITS);
  }
}
