package imgest.plan;

import static java.util.Objects.requireNonNullElse;

import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.media.Media;
import imgest.row.Column;
import imgest.row.Item;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Version;
import imgest.source.Opener;
import imgest.source.Versions;
import imgest.state.KnownFailure;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Compares items with the rows that a store has, and decides what each needs. It reads and writes
 * nothing itself. Tell it the rows first, and then ask about each item once.
 */
public final class Plan {
  /** Stands for a row that cannot be shown to match any item. */
  private static final Version UNKNOWN = new Version(-1, 0);

  /** Stands for a key with several rows, or parts of two versions, which writing again repairs. */
  private static final Version INCONSISTENT = new Version(-2, 0);

  /** What an item needs. */
  public sealed interface Verdict {}

  /** Its rows are current. */
  public record Unchanged() implements Verdict {}

  /** It failed before as it is now, and would fail again. */
  public record FailedBefore(KnownFailure failure) implements Verdict {}

  /** It needs rows, for a reason that a dry run prints. */
  public record Embed(Task task, String reason) implements Verdict {}

  private final boolean reembed;
  private final boolean skipExisting;
  private final boolean revalidate;
  private final Function<Item, Optional<KnownFailure>> defects;
  private final Map<String, Version> unmet = new HashMap<>();
  private String lastKey = "";

  /** The function gives the failure that an item is known to repeat. */
  public Plan(RunOptions options, Function<Item, Optional<KnownFailure>> defects) {
    this.reembed = options.reembed();
    this.skipExisting = options.skipExisting();
    this.revalidate = options.revalidate();
    boolean retry = options.retryFailed();
    this.defects = item -> retry || asks(item) ? Optional.empty() : defects.apply(item);
  }

  /**
   * Returns what makes of a row's version the one that a run may rely on. A TIFF that was taken as
   * a picture may have more pages, so for a run that takes documents it has none. A store without
   * the count of pages cannot show which have been read.
   */
  public static BiFunction<Row, @Nullable Version, @Nullable Version> shownVersions(
      RunOptions options, Schema store) {
    boolean countsPages =
        options.takes(RunReport.Skipped.DOCUMENT) && store.columns().contains(Column.ITEM_PAGES);
    return (row, version) ->
        countsPages && version != null && version.label().isEmpty() && Media.mayLackPages(row)
            ? null
            : version;
  }

  /** Takes in a row, with the version of its item if that is known. */
  public void stored(String key, @Nullable Version version) {
    boolean anotherPart = Keys.isPart(key) && !key.equals(lastKey);
    lastKey = key;
    unmet.merge(
        Keys.itemOf(key),
        requireNonNullElse(version, UNKNOWN),
        (first, second) -> anotherPart && first.equals(second) ? first : INCONSISTENT);
  }

  public Verdict decide(Item item) {
    return decide(item, null, false);
  }

  /** The same for an item with its own content, whose columns may differ from its stored ones. */
  public Verdict decide(Item item, @Nullable Opener content, boolean columnsDiffer) {
    Version stored = unmet.remove(item.key());
    if (stored != null && isCurrent(stored, item)) {
      return skipExisting || !(asks(item) || columnsDiffer)
          ? new Unchanged()
          : new Embed(
              new Task(item, true, content, new Task.Current(stored, asks(item), columnsDiffer)),
              columnsDiffer ? "update" : "revalidate");
    }
    return defects
        .apply(item)
        .<Verdict>map(FailedBefore::new)
        .orElseGet(
            () -> new Embed(new Task(item, stored != null, content, null), reason(stored, item)));
  }

  /** Says whether an item's server is to be asked, whatever is known of it. */
  private boolean asks(Item item) {
    return revalidate && Versions.isOfUrl(item.version());
  }

  /** Returns the items that have rows and were not asked about. Removing one excuses it. */
  public Set<String> unmet() {
    return unmet.keySet();
  }

  /** Taking away the permission to read leaves size and time as they were. */
  private boolean isCurrent(Version stored, Item item) {
    return !reembed
        && !stored.equals(INCONSISTENT)
        && (skipExisting || (Versions.bare(stored).equals(item.version()) && item.readable()));
  }

  private String reason(@Nullable Version stored, Item item) {
    if (stored == null) {
      return "new";
    }
    if (stored.equals(UNKNOWN)) {
      return "unverified";
    }
    if (!Versions.bare(stored).equals(item.version())) {
      return "changed";
    }
    return reembed ? "reembed" : "unreadable";
  }
}
