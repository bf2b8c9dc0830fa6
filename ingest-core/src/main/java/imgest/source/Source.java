package imgest.source;

import imgest.api.Location;
import imgest.api.RunReport;
import imgest.row.Item;
import imgest.row.Schema;
import imgest.source.archive.Archive;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Lists and reads items, such as the files under some folders. Reads may come from several threads,
 * and during a scan.
 */
public interface Source {
  /** Returns the key prefixes that a scan covers, each ending in a separator, none in another. */
  List<String> roots();

  /** Returns the keys of the items that are taken by name, outside the roots. */
  Collection<String> namedItems();

  /** Returns whether a scan of the roots would report this key if its file existed. */
  boolean covers(String path);

  /** Returns the columns that its items bring, and that a run therefore sets. */
  default Schema carried() {
    return Schema.NONE;
  }

  /** Reports every file under the roots once, on the calling thread. */
  void scan(Visitor visitor) throws InterruptedException;

  /** Returns the way to the content of the file with this key. */
  Opener opener(String path);

  /** Returns how many threads should read, beside so many cores. */
  default int readers(int cores) {
    return cores;
  }

  /** Looks again, and returns true only if there is surely no such file. */
  boolean isGone(String path);

  /** Returns a key or prefix as the user would write it. */
  String describe(String path);

  /**
   * Returns a file that the scan has found as an archive, if it is one whose members are wanted.
   */
  default Optional<Archive> asArchive(Item file) {
    return Optional.empty();
  }

  /** Takes files that have appeared during the run, and should not wait behind the scan's. */
  default List<Item> arrivals() {
    return List.of();
  }

  /** Says whether a file that the scan found, and that needs a row, gets it in some other way. */
  default boolean defers(Item file) {
    return false;
  }

  /** Receives what a scan finds. */
  interface Visitor {
    void item(Item file) throws InterruptedException;

    /** A row of a table. Its key lies under no root, and it has its own way to its content. */
    default void row(Item row, Opener content) throws InterruptedException {}

    /**
     * The end of the tables with these keys, which had rows with these keys between them.
     *
     * @param keyless how many more rows they had, whose key could not be read
     */
    default void endOfTables(Set<String> tables, Set<String> rows, long keyless)
        throws InterruptedException {}

    /** A file that is not taken for an image. */
    default void skipped(String path, RunReport.Skipped kind) {}

    /** A folder that a scan of one level does not enter. */
    default void folder(Location folder) throws InterruptedException {}

    /** The same for a folder behind a link, which {@link Roots#claim} must name first. */
    default void linkedFolder(Location folder) throws InterruptedException {}

    /** A folder behind a link that is not entered, since the scan takes it under another prefix. */
    default void otherName(String prefix, String scannedPrefix) {}

    /** A folder below a root with nothing in it, which may be a mount point. */
    default void emptyFolder(String prefix) {}

    /** A link that leads nowhere, as the prefix that it would have as a folder. */
    default void danglingLink(String prefix) {}

    /** A folder or entry that could not be looked at, which makes the scan incomplete. */
    default void unreadable(String path, String reason) {}
  }
}
