package imgest.source;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads one folder's entries a batch at a time. It closes itself at its end, or on a failure. */
final class FolderListing {
  private final Path folder;
  private final Consumer<Path> entering;
  private @Nullable DirectoryStream<Path> stream;
  private Iterator<Path> entries = Collections.emptyIterator();

  /** The listener hears of the folder once it has answered, and before any entry is read. */
  FolderListing(Path folder, Consumer<Path> entering) {
    this.folder = folder;
    this.entering = entering;
  }

  /** Returns fewer entries than were asked for only at the end. */
  @SuppressWarnings("StreamResourceLeak")
  List<Path> next(int count, FileCalls.Progress progress) throws IOException {
    List<Path> batch = new ArrayList<>();
    try {
      if (stream == null) {
        stream = Files.newDirectoryStream(folder);
        entries = stream.iterator();
        progress.step();
        entering.accept(folder);
      }
      while (batch.size() < count && entries.hasNext()) {
        progress.step();
        batch.add(entries.next());
      }
      return batch;
    } catch (DirectoryIteratorException e) {
      throw requireNonNull(e.getCause());
    } finally {
      if (batch.size() < count) {
        close();
      }
    }
  }

  /** Ends the listing early. It would wait for a call of {@link #next} that is blocked. */
  void close() {
    IOUtils.closeQuietly(stream);
  }
}
