package imgest.run;

import imgest.api.Listener;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.VectorSpace;
import imgest.embed.Cores;
import imgest.media.picture.ImageDecoder;
import imgest.settings.Configuration;
import imgest.source.FileFilter;
import imgest.source.Locations;
import imgest.source.Roots;
import imgest.source.Storage;
import imgest.space.ModelSelector;
import imgest.space.SpaceGuard;
import imgest.state.RunLog;
import imgest.state.RunRecorder;
import imgest.state.StateFolder;
import imgest.store.StoreLocation;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The parts that everything done through one {@code Imgest} shares. */
public record Wiring(
    Configuration settings,
    StoreLocation location,
    StateFolder state,
    ModelSelector models,
    SpaceGuard guard,
    Cores cores,
    Storage storage) {
  public static Wiring of(Configuration settings) {
    StoreLocation location = StoreLocations.parse(settings);
    StateFolder state = new StateFolder(settings.stateDir(), location.name());
    Storage storage = new Storage(settings.s3(), settings.environment());
    return new Wiring(
        settings,
        location,
        state,
        new ModelSelector(settings, state),
        new SpaceGuard(settings, state, storage),
        new Cores(settings.encoder().threads()),
        storage);
  }

  /** Returns the same with another store. */
  public Wiring at(StoreLocation other) {
    return new Wiring(
        settings,
        other,
        new StateFolder(settings.stateDir(), other.name()),
        models,
        guard,
        cores,
        storage);
  }

  /** Returns the same with notes of its own, so that it can run beside this one. */
  public Wiring withState(Path folder) {
    return new Wiring(
        settings,
        location,
        new StateFolder(folder, location.name()),
        models,
        guard,
        cores,
        storage);
  }

  /** Returns the same for a store that another machine has found to hold this vector space. */
  public Wiring vouchedFor(VectorSpace space) {
    return new Wiring(settings, location, state, models, guard.vouchedFor(space), cores, storage);
  }

  /** Returns the listener, with files named as this machine sees them. */
  public Listener listener() {
    return new LocalPathListener(settings.listener(), settings.pathMap());
  }

  public Roots source(List<Location> roots, RunOptions options) {
    return Roots.of(
        roots,
        options,
        settings.pathMap(),
        new FileFilter(options, ImageDecoder::looksLikeImage),
        storage);
  }

  public void close() {
    models.close();
    location.close();
    storage.close();
  }

  /** Starts the record of a run over these roots. */
  public RunRecorder recorder(List<Location> roots, RunOptions options) {
    if (options.dryRun()) {
      return RunRecorder.unrecorded();
    }
    Map<String, Object> parameters = new LinkedHashMap<>();
    if (!roots.isEmpty()) {
      parameters.put("roots", roots.stream().map(Locations::text).toList());
    }
    parameters.putAll(RunParameters.of(settings, options));
    return RunRecorder.queued(
        new RunLog(state), options.origin().with(parameters), settings.listener());
  }
}
