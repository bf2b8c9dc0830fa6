package imgest.cli;

import imgest.api.settings.Setting.Group;

/** The options of a single run, which a worker lacks. */
final class SingleRunOptions extends SettingOptions {
  SingleRunOptions() {
    super(Group.RUN);
  }
}
