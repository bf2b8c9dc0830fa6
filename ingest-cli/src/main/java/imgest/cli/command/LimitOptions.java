package imgest.cli.command;

import imgest.api.settings.Setting.Group;

/** The options that refuse large files, for a command that scans no folder. */
public final class LimitOptions extends SettingOptions {
  LimitOptions() {
    super(Group.LIMITS);
  }
}
