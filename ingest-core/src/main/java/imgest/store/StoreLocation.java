package imgest.store;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.VectorSpace;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.row.Schema;
import java.util.Optional;

/** A place where a store is, or can be made. */
public interface StoreLocation extends AutoCloseable {
  /** Names the place, without secrets. The same store always has the same name. */
  String name();

  /** Returns the store, or nothing if there is none yet. */
  Optional<RowReader> openForReading();

  /**
   * The same for a writer, which sets the standard columns and these carried ones. A row that it
   * writes again keeps its values in any other column.
   */
  Optional<WritableStore> openForWriting(Schema carried);

  /** Makes the store and opens it for writing. If another process just made it, opens that. */
  WritableStore create(VectorSpace space, int dimension, Schema carried);

  /** Checks, cheaply and without writing, that a run's writes could reach the place. */
  default void requireReachable() {}

  /** Says whether a store here gains the columns that a writer brings. A table is never altered. */
  default boolean takesNewColumns() {
    return false;
  }

  /** Says whether a search runs on this process's cores, and not on a server's. */
  default boolean searchesHere() {
    return false;
  }

  /** Checks what is particular to this kind of place. */
  void examine(Checklist list);

  /** Drops what is damaged and keeps the rest, and reports what it did. */
  default void repair(Checklist list) {
    throw ImgestException.invalid(
        "Cannot repair %s: only an embedded store can be repaired. Leave --repair out."
            .formatted(name()));
  }

  /** Returns the error for a command that needs a store here, and found none. */
  default ImgestException notFound() {
    return new ImgestException(
        ErrorCode.STORE_NOT_FOUND,
        Message.of(
            "There is no store at %s. Check %s, or create it with `imgest run FOLDER`.",
            name(), Setting.STORE));
  }

  /** Releases any connections. Close the stores first. */
  @Override
  default void close() {}
}
