package imgest.run;

import imgest.api.Listener;
import imgest.api.Location;
import imgest.api.RunReport;
import imgest.source.PathMap;

/** Passes on what a run says, with its files named as this machine sees them. */
public record LocalPathListener(Listener listener, PathMap paths) implements Listener {
  @Override
  public void notice(String message) {
    listener.notice(message);
  }

  @Override
  public void warning(String message) {
    listener.warning(message);
  }

  @Override
  public void progress(long done, long total) {
    listener.progress(done, total);
  }

  @Override
  public void failed(String path, String reason) {
    listener.failed(Location.OnWeb.shown(paths.toLocal(path)), reason);
  }

  @Override
  public void skipped(String path, RunReport.Skipped kind) {
    listener.skipped(Location.OnWeb.shown(paths.toLocal(path)), kind);
  }

  @Override
  public void planned(String path, String reason) {
    listener.planned(Location.OnWeb.shown(paths.toLocal(path)), reason);
  }
}
