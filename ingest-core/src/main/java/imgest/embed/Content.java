package imgest.embed;

import imgest.io.Sha256;
import imgest.plan.Task;
import imgest.row.Item;

/** A file that has been read. Closing it gives its bytes back to the budget. */
public final class Content implements AutoCloseable {
  final Task task;
  final byte[] bytes;
  final String hash;
  private final Runnable release;

  Content(Task task, byte[] bytes, Runnable release) {
    this.task = task;
    this.bytes = bytes;
    this.hash = Sha256.PREFIX + Sha256.hex(bytes);
    this.release = release;
  }

  Item file() {
    return task.file();
  }

  @Override
  public void close() {
    release.run();
  }
}
