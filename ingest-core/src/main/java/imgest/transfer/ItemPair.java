package imgest.transfer;

import imgest.api.MetadataColumn;
import imgest.row.Column;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Vectors;
import imgest.row.Version;
import imgest.state.RunState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An item's incoming rows beside those that the target has, and what to do about them. */
final class ItemPair {
  /** Equal vectors have at least this cosine, although some Doris releases round them. */
  private static final double SAME_VECTOR = 1 - 1e-9;

  /** What becomes of an item. */
  enum Fate {
    ADDED,
    REPLACED,
    UNCHANGED,
    KEPT,
    FAILED
  }

  private final List<Row> incoming;
  private final List<Row> stored;
  private final Map<String, Row> storedByKey = new HashMap<>();
  private final Schema columns;
  private final Schema overwritten;
  private final RunState notes;
  private final @Nullable Version version;
  private final @Nullable Version storedVersion;

  /**
   * The stored rows may have been read without their vectors, which then count as different.
   *
   * @param overwritten the columns in which an incoming row's lack of a value clears the stored one
   */
  ItemPair(
      List<Row> incoming, List<Row> stored, Schema columns, Schema overwritten, RunState notes) {
    this.overwritten = overwritten;
    this.incoming = incoming;
    this.stored = stored;
    this.columns = columns;
    this.notes = notes;
    this.version = common(incoming, row -> Version.of(row.columns()));
    this.storedVersion = common(stored, notes::versionOf);
    stored.forEach(row -> storedByKey.put(row.key(), row));
  }

  private static @Nullable Version common(
      List<Row> rows, Function<Row, @Nullable Version> versionOf) {
    Version first = rows.isEmpty() ? null : versionOf.apply(rows.get(0));
    return rows.stream().allMatch(row -> Objects.equals(versionOf.apply(row), first))
        ? first
        : null;
  }

  /** Returns the version that all the incoming rows have, if they have one. */
  @Nullable Version version() {
    return version;
  }

  /** Says whether both sides are known to be made from one version of the item. */
  boolean hasOneVersion() {
    return version != null && version.equals(storedVersion);
  }

  /** Decides. With {@code replace}, the target's rows never win. */
  Fate fate(boolean replace) {
    if (stored.isEmpty()) {
      return Fate.ADDED;
    }
    boolean sameContent = holdsTheVectors() || (!replace && hasOneVersion());
    boolean otherVersion = version != null && storedVersion != null && !hasOneVersion();
    if (!sameContent || otherVersion || contradicts()) {
      return replace || isNewer() ? Fate.REPLACED : Fate.KEPT;
    }
    // A kill can leave rows of the version before, or two rows for a key.
    boolean sameKeys =
        stored.size() == incoming.size()
            && incoming.stream().allMatch(row -> storedByKey.containsKey(row.key()));
    return sameKeys && !addsValues() ? Fate.UNCHANGED : Fate.REPLACED;
  }

  /**
   * Returns the rows to write. Where an incoming row has no value, the user's own columns keep
   * theirs, and so do the others if the vectors are the same.
   */
  List<Row> merged() {
    Schema kept =
        stored.isEmpty() || holdsTheVectors()
            ? columns
            : columns.carried().without(Version.COLUMNS).without(Schema.OF_PARTS);
    return incoming.stream()
        .map(
            row ->
                new Row(
                    row.key(),
                    row.vector(),
                    old(row).within(kept.without(overwritten)).with(row.columns())))
        .toList();
  }

  /** Says whether the incoming rows are of a later file than every stored row. */
  boolean isNewer() {
    return version != null
        && version.label().isEmpty()
        && !hasOneVersion()
        && stored.stream()
            .map(notes::versionOf)
            .allMatch(
                old ->
                    old != null
                        && old.label().isEmpty()
                        && (old.modifiedMillis() < version.modifiedMillis()
                            || old.equals(version)));
  }

  boolean holdsTheVectors() {
    return incoming.stream()
        .allMatch(
            row -> {
              Row old = storedByKey.get(row.key());
              return old != null
                  && old.vector().length == row.vector().length
                  && Vectors.cosine(old.vector(), row.vector()) >= SAME_VECTOR;
            });
  }

  /** Says whether one of the user's own columns has a value on both sides, and not the same. */
  private boolean contradicts() {
    for (Column column : columns.carried().columns()) {
      for (Row row : incoming) {
        Object ours = row.columns().get(column);
        Object theirs = old(row).get(column);
        if (theirs != null
            && !theirs.equals(ours)
            && (ours != null || overwritten.columns().contains(column))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean addsValues() {
    return columns.columns().stream()
        .filter(column -> !column.equals(Column.of(MetadataColumn.EMBEDDING_MODEL)))
        .anyMatch(
            column ->
                incoming.stream()
                    .anyMatch(
                        row -> row.columns().get(column) != null && old(row).get(column) == null));
  }

  private Values old(Row row) {
    Row old = storedByKey.get(row.key());
    return old == null ? Values.NONE : old.columns();
  }
}
