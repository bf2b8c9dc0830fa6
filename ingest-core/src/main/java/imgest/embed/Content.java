package imgest.embed;

import imgest.io.Sha256;
import imgest.media.Media;
import imgest.row.Item;
import imgest.row.Version;

/** An item that has been read. Closing it gives its bytes back to the budget. */
public final class Content implements AutoCloseable {
  final Item item;
  final byte[] bytes;
  final String hash;
  private final Runnable release;

  public Content(Item item, byte[] bytes) {
    this(item, bytes, () -> {});
  }

  /** Returns the content of a query, which has a name but will get no row. */
  public static Content unstored(String name, byte[] bytes) {
    return new Content(new Item(name, new Version(bytes.length, 0), true), bytes);
  }

  Content(Item item, byte[] bytes, Runnable release) {
    this.item = item;
    this.bytes = bytes;
    this.hash = Sha256.PREFIX + Sha256.hex(bytes);
    this.release = release;
  }

  /** Returns what two items have in common if they give the same rows: their bytes and medium. */
  String identity() {
    return identity(item.key(), hash);
  }

  static String identity(String key, String hash) {
    return Media.hasParts(key) ? Media.of(key).getClass().getName() + hash : hash;
  }

  @Override
  public void close() {
    release.run();
  }
}
