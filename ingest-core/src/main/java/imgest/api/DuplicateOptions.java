package imgest.api;

import org.jspecify.annotations.Nullable;

/**
 * Says which duplicates to look for. By default, those are identical files and confirmed copies.
 */
public record DuplicateOptions(
    @Nullable Double minScore,
    boolean similar,
    @Nullable String where,
    @Nullable Location folder,
    @Nullable Location against,
    @Nullable Keep keep) {
  /** Which file of a group to keep. */
  public enum Keep {
    /** The one with the most pixels, and then with the most bytes. */
    LARGEST,
    /** The one that was modified first. */
    OLDEST,
    NEWEST
  }

  public DuplicateOptions {
    if (minScore != null) {
      SearchOptions.requireCosine(minScore);
    }
    if (against != null && folder == null) {
      throw ImgestException.invalid(
          "Cannot use --against without --folder. Name both sets, as in --folder test --against"
              + " train.");
    }
  }

  public DuplicateOptions() {
    this(null, false, null, null, null, null);
  }

  /** Lists the groups that cosines of at least this join, of whatever kind, and no others. */
  public DuplicateOptions minScore(@Nullable Double value) {
    return new DuplicateOptions(value, similar, where, folder, against, keep);
  }

  /** Also lists files that only look alike. */
  public DuplicateOptions similar(boolean value) {
    return new DuplicateOptions(minScore, value, where, folder, against, keep);
  }

  /** Looks only among the rows that pass a condition. */
  public DuplicateOptions where(@Nullable String condition) {
    return new DuplicateOptions(minScore, similar, condition, folder, against, keep);
  }

  /**
   * Looks only under a folder or, with a second one, only for the groups that have files under
   * both.
   */
  public DuplicateOptions folder(@Nullable Location one, @Nullable Location other) {
    return new DuplicateOptions(minScore, similar, where, one, other, keep);
  }

  public DuplicateOptions keep(@Nullable Keep rule) {
    return new DuplicateOptions(minScore, similar, where, folder, against, rule);
  }
}
