package imgest.embed;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.media.Framing;
import imgest.media.picture.DecodedImage;
import imgest.media.picture.ImageDecoder;
import imgest.state.StateFolder;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/**
 * Gets a run past a file that brings a native decoder down. Each decoding thread notes the hash
 * that it is working on. A note that outlives its process may only mean {@code kill -9}, so the
 * next run tries that file in a process of its own, and fails it only if that one dies too.
 */
public final class CrashGuard {
  private static final String NOTE = "decoding-";
  private static final int NOTE_BYTES = 80;

  private final Path folder;
  private final DecodeTrial trial;
  private final Map<String, Path> suspects = new ConcurrentHashMap<>();

  public CrashGuard(Path folder, DecodeTrial trial) {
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

  Post newPost() {
    try {
      return new Post(Files.createTempFile(folder, NOTE, ""));
    } catch (IOException e) {
      throw StateFolder.unusable(folder, e);
    }
  }

  /**
   * One thread's note. The system keeps what was written when a process dies, so it is not synced.
   */
  final class Post implements AutoCloseable {
    private final Path path;
    private final RandomAccessFile note;

    private Post(Path path) throws IOException {
      this.path = path;
      this.note = new RandomAccessFile(path.toFile(), "rw");
    }

    DecodedImage decode(
        Content content, BiFunction<Integer, Integer, Framing> framer, long maxPixels) {
      try {
        Path suspicion = suspects.get(content.hash);
        if (suspicion != null) {
          // The note of a file that does crash stays, for its copies and for --retry-failed.
          trial.requireSurvival(content.bytes, framer.apply(1, 1).x().kept(), maxPixels);
          suspects.remove(content.hash);
          Files.deleteIfExists(suspicion);
        }
        write(content.hash);
        try {
          return ImageDecoder.decode(content.bytes, framer, maxPixels);
        } finally {
          write("");
        }
      } catch (IOException e) {
        throw StateFolder.unusable(folder, e);
      }
    }

    private void write(String hash) throws IOException {
      note.seek(0);
      note.write(Arrays.copyOf(hash.getBytes(UTF_8), NOTE_BYTES));
    }

    @Override
    public void close() {
      try {
        note.close();
        Files.delete(path);
      } catch (IOException e) {
        throw StateFolder.unusable(folder, e);
      }
    }
  }
}
