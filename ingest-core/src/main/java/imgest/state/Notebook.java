package imgest.state;

import imgest.state.Journal.Note;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A journal's notes in memory, read at first use. Thread-safe. */
final class Notebook {
  private final Path file;
  private final Journal journal;
  private final boolean writable;
  private @Nullable Map<String, Note> notes;
  private @Nullable Map<String, Set<String>> pathsByHash;

  /** One that is not writable changes only in memory. */
  Notebook(Path file, boolean writable) {
    this.file = file;
    this.journal = new Journal(file);
    this.writable = writable;
  }

  synchronized Optional<Note> get(String path) {
    return Optional.ofNullable(notes().get(KnownFailure.nameOf(path)));
  }

  synchronized Map<String, Note> all() {
    return Map.copyOf(notes());
  }

  /** Returns one path for each hash that has any. */
  synchronized List<String> pathsWithHashes(Set<String> hashes) {
    if (pathsByHash == null) {
      pathsByHash = new HashMap<>();
      notes().forEach(this::index);
    }
    List<String> found = new ArrayList<>();
    for (String hash : hashes) {
      pathsByHash.getOrDefault(hash, Set.of()).stream().findFirst().ifPresent(found::add);
    }
    return found;
  }

  synchronized void put(Map<String, Note> added) {
    Map<String, Note> named = new HashMap<>();
    added.forEach((key, note) -> named.put(KnownFailure.nameOf(key), note));
    named.forEach(
        (path, note) -> {
          unindex(path, notes().put(path, note));
          index(path, note);
        });
    append(named);
  }

  synchronized void remove(Collection<String> paths) {
    if (notes().isEmpty()) {
      return;
    }
    Map<String, @Nullable Note> withdrawn = new HashMap<>();
    for (String key : paths) {
      String path = KnownFailure.nameOf(key);
      Note old = notes().remove(path);
      if (old != null) {
        unindex(path, old);
        withdrawn.put(path, null);
      }
    }
    append(withdrawn);
  }

  synchronized void clear() {
    notes = new HashMap<>();
    pathsByHash = null;
    replace(notes);
  }

  private void index(String path, Note note) {
    if (pathsByHash != null) {
      pathsByHash.computeIfAbsent(note.hash(), hash -> new HashSet<>(2)).add(path);
    }
  }

  private void unindex(String path, @Nullable Note note) {
    if (pathsByHash != null && note != null) {
      pathsByHash.getOrDefault(note.hash(), new HashSet<>()).remove(path);
    }
  }

  private Map<String, Note> notes() {
    if (notes == null) {
      try {
        Journal.Contents contents = journal.read();
        notes = contents.notes();
        if (contents.untidy()) {
          replace(notes);
        }
      } catch (IOException e) {
        throw StateFolder.unusable(file, e);
      }
    }
    return notes;
  }

  private void append(Map<String, ? extends @Nullable Note> changes) {
    try {
      if (writable && !changes.isEmpty()) {
        journal.append(changes);
      }
    } catch (IOException e) {
      throw StateFolder.unusable(file, e);
    }
  }

  private void replace(Map<String, Note> all) {
    try {
      if (writable) {
        journal.replace(all);
      }
    } catch (IOException e) {
      throw StateFolder.unusable(file, e);
    }
  }
}
