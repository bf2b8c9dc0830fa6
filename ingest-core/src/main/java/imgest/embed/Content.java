package imgest.embed;

import imgest.api.RunOptions;
import imgest.io.Sha256;
import imgest.media.Blob;
import imgest.media.Media;
import imgest.media.Medium;
import imgest.row.Item;
import imgest.row.Version;

/** An item that has been read and hashed. Closing it gives its bytes back to the budget. */
public final class Content implements AutoCloseable {
  final Item item;
  final Medium medium;
  final Blob data;
  final String hash;
  private final Runnable release;

  /** The content of a picture. */
  public Content(Item item, byte[] bytes) {
    this(item, Media.PICTURE, Blob.of(bytes), () -> {});
  }

  /** Returns the content of a query, which has a name but will get no row. */
  public static Content unstored(String name, byte[] bytes) {
    Item item = new Item(name, new Version(bytes.length, 0), true);
    return new Content(item, Media.of(item, new RunOptions()), Blob.of(bytes), () -> {});
  }

  Content(Item item, Medium medium, Blob data, Runnable release) {
    this.item = item;
    this.medium = medium;
    this.data = data;
    this.hash = Sha256.PREFIX + data.sha256();
    this.release = release;
  }

  /** Returns what two items have in common if they give the same rows: their bytes and medium. */
  String identity() {
    return identity(medium, hash);
  }

  static String identity(Medium medium, String hash) {
    return medium.equals(Media.PICTURE) ? hash : medium.getClass().getName() + hash;
  }

  @Override
  public void close() {
    release.run();
  }
}
