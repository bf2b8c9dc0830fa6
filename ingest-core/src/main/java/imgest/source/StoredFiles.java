package imgest.source;

import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.media.Blob;
import imgest.media.Medium;
import java.nio.file.InvalidPathException;
import java.util.Optional;

/**
 * Finds the files that rows name, by their paths on this machine. An error gives the bare reason.
 */
public record StoredFiles(Storage storage) {
  /** Another program may have stored any text as a path, even that of a pipe. */
  public Optional<Location> regularFile(String path) {
    return place(path).filter(file -> storage.stamp(file).isPresent());
  }

  /** Returns where a path leads, unless it is some other text. */
  public Optional<Location> place(String path) {
    try {
      return Optional.of(Locations.of(path)).filter(file -> Locations.text(file).equals(path));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  /** Returns the archive that a path leads into, if there is one. */
  public Optional<Location> archiveOf(String path) {
    return FileKinds.archivesAbove(path).stream()
        .flatMap(above -> regularFile(above).stream())
        .filter(place -> !(place instanceof Location.OnWeb))
        .findFirst();
  }

  /** Returns a file's content, in the way that its medium reads it. */
  public Blob content(Location file, Medium medium) {
    Optional<Blob> inPlace = medium.streams() ? storage.opener(file).inPlace() : Optional.empty();
    return inPlace.orElseGet(() -> Blob.of(storage.read(file, new RunOptions().maxFileBytes())));
  }
}
