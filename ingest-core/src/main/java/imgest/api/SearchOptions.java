package imgest.api;

import java.nio.file.Path;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** Narrows a search. Setters return this object. */
public final class SearchOptions {
  private @Nullable Location folder;
  private @Nullable LocalDateTime capturedFrom;
  private @Nullable LocalDateTime capturedBefore;
  private double minScore = Double.NEGATIVE_INFINITY;
  private boolean exact;
  private boolean allParts;
  private boolean strongOnly;
  private Query.@Nullable Kind kind;
  private @Nullable String where;

  /** Takes only the rows under this folder. */
  public SearchOptions folder(Path value) {
    return folder(Location.of(value));
  }

  public SearchOptions folder(@Nullable Location value) {
    folder = value;
    return this;
  }

  public @Nullable Location folder() {
    return folder;
  }

  /** Takes only pictures known to have been taken at this time or later, by the camera's clock. */
  public SearchOptions capturedFrom(@Nullable LocalDateTime value) {
    capturedFrom = value;
    return this;
  }

  public @Nullable LocalDateTime capturedFrom() {
    return capturedFrom;
  }

  /** Takes only pictures known to have been taken before this time. */
  public SearchOptions capturedBefore(@Nullable LocalDateTime value) {
    capturedBefore = value;
    return this;
  }

  public @Nullable LocalDateTime capturedBefore() {
    return capturedBefore;
  }

  /**
   * Takes only the rows that pass a condition, such as {@code category = 'pets' AND price < 100}.
   */
  public SearchOptions where(@Nullable String condition) {
    where = condition;
    return this;
  }

  public @Nullable String where() {
    return where;
  }

  /** Leaves out hits with a lower cosine. A search by words has none, and ignores it. */
  public SearchOptions minScore(double value) {
    minScore = requireCosine(value);
    return this;
  }

  public double minScore() {
    return minScore;
  }

  /** Compares the query with every row, and uses no approximate index. Slower on a large store. */
  public SearchOptions exact(boolean value) {
    exact = value;
    return this;
  }

  public boolean exact() {
    return exact;
  }

  /** Gives every frame and page that matches, and not only the best of each file. */
  public SearchOptions allParts(boolean value) {
    allParts = value;
    return this;
  }

  public boolean allParts() {
    return allParts;
  }

  /**
   * Says what a search's vector was made from, without which no hit is marked as strong or weak.
   */
  public SearchOptions kind(Query.@Nullable Kind value) {
    kind = value;
    return this;
  }

  public Query.@Nullable Kind kind() {
    return kind;
  }

  /** Leaves out the hits that are not {@linkplain Hit#strong strong}. */
  public SearchOptions strongOnly(boolean value) {
    strongOnly = value;
    return this;
  }

  public boolean strongOnly() {
    return strongOnly;
  }

  /** Returns the value of {@code --min-score}, if a cosine can have it. */
  @Internal
  public static double requireCosine(double value) {
    if (!(value >= -1 && value <= 1)) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use --min-score %s. Give a cosine from -1 to 1.".formatted(value));
    }
    return value;
  }
}
