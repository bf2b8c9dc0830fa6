package imgest.row;

/**
 * Something that gives rows, such as a file that a scan found.
 *
 * @param version taken before the content is read, so a change during the read shows next time
 * @param columns go into each of its rows
 * @param readable whether permissions let this process read it
 */
public record Item(String key, Version version, Values columns, boolean readable) {
  /** Returns the same item with another version. */
  public Item at(Version other) {
    return new Item(key, other, columns, readable);
  }

  /** An item without columns of its own. */
  public Item(String key, Version version, boolean readable) {
    this(key, version, Values.NONE, readable);
  }
}
