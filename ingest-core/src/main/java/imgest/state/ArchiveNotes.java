package imgest.state;

import imgest.io.AtomicFiles;
import imgest.io.Jackson;
import imgest.row.Column;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each archive held when it was last read, so that an unchanged one need not be opened. */
public final class ArchiveNotes {
  private static final int FORMAT = 1;

  private final Path file;
  private final boolean writable;
  private @Nullable Contents contents;
  private boolean changed;

  /**
   * One reading of an archive.
   *
   * @param reading the archive's size and time, and the options that shape its members
   * @param members a sum over the names and versions of its members, in any order
   * @param fault why it could not be read to its end, or empty
   */
  public record Note(String reading, long members, String fault) implements Serializable {}

  /** The columns are those that sidecars have filled. */
  private record Contents(int format, Set<Column> columns, Map<String, Note> archives) {}

  ArchiveNotes(Path file, boolean writable) {
    this.file = file;
    this.writable = writable;
  }

  public synchronized Optional<Note> get(String archive) {
    return Optional.ofNullable(contents().archives().get(archive));
  }

  public synchronized void put(String archive, Note note) {
    changed |= !note.equals(contents().archives().put(archive, note));
  }

  public synchronized Map<String, Note> all() {
    return Map.copyOf(contents().archives());
  }

  public synchronized List<Column> columns() {
    return List.copyOf(contents().columns());
  }

  public synchronized void addColumns(List<Column> columns) {
    changed |= contents().columns().addAll(columns);
  }

  synchronized void save() {
    try {
      if (writable && changed) {
        AtomicFiles.write(file, Jackson.JSON.writeValueAsBytes(contents()));
        changed = false;
      }
    } catch (IOException e) {
      throw StateFolder.unusable(file, e);
    }
  }

  /** A file that is missing, damaged or of another format costs only repeated work. */
  private Contents contents() {
    if (contents == null) {
      contents = new Contents(FORMAT, new LinkedHashSet<>(), new HashMap<>());
      try {
        Contents read = Jackson.JSON.readValue(file.toFile(), Contents.class);
        if (read != null && read.format() == FORMAT) {
          contents.columns().addAll(read.columns());
          contents.archives().putAll(read.archives());
        }
      } catch (IOException e) {
        // It starts empty.
      }
    }
    return contents;
  }
}
