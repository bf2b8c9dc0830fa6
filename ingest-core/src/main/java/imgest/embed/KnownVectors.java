package imgest.embed;

import imgest.row.Row;
import imgest.row.Vectors;
import imgest.state.RunState;
import imgest.store.VectorStore;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the stored vector of a file's content, wherever that content was before. Thread-safe. */
public final class KnownVectors implements AutoCloseable {
  private final Destination destination;
  private final RunState state;
  private final DisplacedRows displaced;

  public KnownVectors(Destination destination, RunState state) {
    this.destination = destination;
    this.state = state;
    this.displaced = new DisplacedRows(state.scratchFile());
  }

  /**
   * Returns rows by hash. It also sets aside the rows that these files will replace: in a
   * renumbered sequence, each is the vector of a file that has not come up yet.
   */
  Map<String, Row> find(List<Content> files) {
    VectorStore store = destination.existing().orElse(null);
    if (store == null) {
      return Map.of();
    }
    Set<String> wanted = files.stream().map(content -> content.hash).collect(Collectors.toSet());
    Set<String> replaced =
        files.stream()
            .filter(content -> content.task.replaces())
            .map(content -> content.file().path())
            .collect(Collectors.toSet());
    Set<String> paths = new HashSet<>(replaced);
    paths.addAll(state.pathsWithHashes(store, wanted));
    Map<String, Row> found = new HashMap<>();
    for (Row row : store.rowsAt(paths)) {
      // The row may have been replaced since it was looked up, so only its own hash counts.
      String hash = state.hashOf(store.info(), row);
      if (hash != null && Vectors.defect(row.vector(), store.info().dimension()).isEmpty()) {
        found.put(hash, row);
        if (replaced.contains(row.path())
            && files.stream()
                .noneMatch(own -> own.hash.equals(hash) && own.file().path().equals(row.path()))) {
          displaced.put(hash, row);
        }
      }
    }
    // Last, since a row is set aside before it is replaced: one that the store has lost is here.
    wanted.forEach(hash -> found.computeIfAbsent(hash, displaced::get));
    return found;
  }

  @Override
  public void close() {
    displaced.close();
  }
}
