package imgest.cli.command;

import imgest.api.settings.Setting.Group;

/** The options of a single run, which a worker lacks. */
public final class SingleRunOptions extends SettingOptions {
  SingleRunOptions() {
    super(Group.RUN, Group.INPUT);
  }
}
