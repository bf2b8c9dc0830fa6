package imgest.api;

import org.jspecify.annotations.Nullable;

/**
 * Where in its file a frame or a page is. Each component is null where it does not apply, or where
 * the store has no column for it.
 *
 * @param time of a frame, in seconds from the start
 * @param duration of its video, in seconds
 * @param page the number of a page, from 1
 * @param pages how many its document has
 */
public record PartInfo(
    @Nullable Double time,
    @Nullable Double duration,
    @Nullable Integer page,
    @Nullable Long pages) {
  /** That of a plain picture. */
  public static final PartInfo NONE = new PartInfo(null, null, null, null);
}
