package imgest.dataset;

import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.Shard;
import imgest.run.LocalPathListener;
import imgest.settings.Configuration;
import imgest.source.Locations;
import imgest.source.PathMap;
import imgest.state.RunState;
import imgest.state.StateFolder;
import imgest.store.StoreLocation;
import imgest.store.StoreLocation.Access;
import imgest.store.VectorStore;
import java.io.File;

/** Opens the store to move or remove the rows under a path of this machine. */
public record Edits(
    Configuration settings, StoreLocation location, StateFolder state, boolean dryRun) {
  public long remove(Location path) {
    return with(edits -> edits.remove(key(path), settings.pathMap().storedPrefixes(path)));
  }

  public long move(Location from, Location to) {
    PathMap paths = settings.pathMap();
    String oldStart = start(from);
    String newStart = start(to);
    if (isWithin(oldStart, newStart) || isWithin(newStart, oldStart)) {
      throw ImgestException.invalid(
          "Cannot move %s to %s: one lies within the other. Move it to a third path first."
              .formatted(Locations.text(from), Locations.text(to)));
    }
    return with(
        edits ->
            edits.move(
                key(from),
                paths.storedPrefixes(from),
                key -> paths.toStored(newStart + paths.toLocal(key).substring(oldStart.length()))));
  }

  private static String start(Location place) {
    return Locations.text(place).replaceFirst("/$", "");
  }

  private static boolean isWithin(String inner, String outer) {
    return (inner + "/").startsWith(outer + "/") || inner.startsWith(outer + File.separator);
  }

  private String key(Location path) {
    return settings.pathMap().toStored(Locations.text(path));
  }

  private long with(java.util.function.ToLongFunction<RowEdits> edit) {
    try (RunState notes =
            dryRun ? RunState.readOnly(state, Shard.WHOLE) : RunState.locked(state, Shard.WHOLE);
        VectorStore store =
            location.open(dryRun ? Access.READ : Access.WRITE).orElseThrow(location::notFound)) {
      long rows =
          edit.applyAsLong(
              new RowEdits(
                  store,
                  notes,
                  dryRun,
                  new LocalPathListener(settings.listener(), settings.pathMap())));
      if (!dryRun) {
        store.compact(settings.listener(), Thread.currentThread()::isInterrupted);
      }
      return rows;
    }
  }
}
