package imgest.embed;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.api.Cursor;
import imgest.media.Decoding;
import imgest.media.Part;
import imgest.row.Cursors;
import imgest.state.StateFolder;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets past a file that brings a native decoder down. Each decode first notes the hash that it is
 * working on. A note that outlives its process may only mean {@code kill -9}, so the next process
 * tries that file in a process of its own, and fails it only if that one dies too. Thread-safe.
 */
public final class CrashGuard implements AutoCloseable {
  /** Decodes without taking notes. */
  public static final CrashGuard NONE = new CrashGuard();

  private static final String NOTE = "decoding-";
  private static final int NOTE_BYTES = 80;

  private final @Nullable Path folder;
  private final DecodeTrial trial;
  private final Map<String, Path> suspects = new ConcurrentHashMap<>();
  private final Queue<Note> idle = new ConcurrentLinkedQueue<>();

  /** The system keeps what was written when a process dies, so a note is not synced. */
  private record Note(Path path, RandomAccessFile file) {
    void write(String hash) {
      try {
        file.seek(0);
        file.write(Arrays.copyOf(hash.getBytes(UTF_8), NOTE_BYTES));
      } catch (IOException e) {
        throw StateFolder.unusable(path, e);
      }
    }
  }

  private CrashGuard() {
    this.folder = null;
    this.trial = DecodeTrial.inAnotherJvm();
  }

  /** Keeps its notes in a folder that no other living process uses for that. */
  public CrashGuard(Path folder) {
    this(folder, DecodeTrial.inAnotherJvm());
  }

  CrashGuard(Path folder, DecodeTrial trial) {
    this.folder = folder;
    this.trial = trial;
    try (DirectoryStream<Path> notes = Files.newDirectoryStream(folder, NOTE + "*")) {
      for (Path note : notes) {
        String hash = new String(Files.readAllBytes(note), UTF_8).trim();
        if (hash.isEmpty() || suspects.putIfAbsent(hash, note) != null) {
          Files.delete(note);
        }
      }
    } catch (IOException e) {
      throw StateFolder.unusable(folder, e);
    }
  }

  /** Opens the content's parts. Its hash stays noted until the cursor is closed. */
  Cursor<Part> parts(Content content, Decoding decoding) {
    Supplier<Cursor<Part>> open = () -> content.medium.parts(content.data, decoding);
    if (folder == null) {
      return open.get();
    }
    Note note = begin(folder, content, decoding);
    Cursor<Part> parts = Cursors.chain(List.of(open), Supplier::get, part -> part);
    return new Cursor<>() {
      @Override
      public Iterator<Part> iterator() {
        return parts.iterator();
      }

      @Override
      public void close() {
        parts.close();
        note.write("");
        idle.add(note);
      }
    };
  }

  private Note begin(Path notes, Content content, Decoding decoding) {
    try {
      Path suspicion = suspects.get(content.hash);
      if (suspicion != null) {
        // The note of a file that does crash stays, for its copies and for --retry-failed.
        trial.requireSurvival(content, decoding);
        suspects.remove(content.hash);
        Files.deleteIfExists(suspicion);
      }
      Note note = idle.poll();
      if (note == null) {
        Path path = Files.createTempFile(notes, NOTE, "");
        note = new Note(path, new RandomAccessFile(path.toFile(), "rw"));
      }
      note.write(content.hash);
      return note;
    } catch (IOException e) {
      throw StateFolder.unusable(notes, e);
    }
  }

  @Override
  public void close() {
    for (Note note = idle.poll(); note != null; note = idle.poll()) {
      try {
        note.file.close();
        Files.delete(note.path);
      } catch (IOException e) {
        throw StateFolder.unusable(note.path, e);
      }
    }
  }
}
