package imgest.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Files that are copies of each other, or look alike.
 *
 * @param identical whether its kind is {@link Kind#IDENTICAL}
 * @param score the lowest cosine among the pairs that join the group
 * @param paths the keys of its members, in order
 * @param confirmed false if some of its files could not be read, so that it rests on their rows
 *     alone
 * @param keep the key of the member to keep, if that was asked for
 */
public record DuplicateGroup(
    boolean identical,
    double score,
    List<String> paths,
    Kind kind,
    boolean confirmed,
    @Nullable String keep,
    List<Member> members) {
  /** How alike all of a group's files are. */
  public enum Kind {
    /** They have the same bytes. */
    IDENTICAL,
    /** They are one picture, resized, recompressed or converted. */
    COPY,
    /** They only look alike to the model, as the shots of a burst do. */
    SIMILAR
  }

  /**
   * A file of a group. A fact that is not known is null.
   *
   * @param sameFileAs the key of another member that is this very file, by a link or by its path
   * @param link whether it is a symbolic link
   * @param stays whether it is never to be deleted, being in an archive, or in the set that another
   *     is compared against
   */
  public record Member(
      String key,
      String path,
      @Nullable Long size,
      @Nullable Long modifiedMillis,
      @Nullable Integer width,
      @Nullable Integer height,
      @Nullable String sameFileAs,
      boolean link,
      boolean stays) {}

  /**
   * Returns the paths that can be deleted while the kept file stays. There are none unless the
   * group is confirmed and has a file to keep, and another name of that file is never among them.
   */
  public List<String> spare() {
    return members.stream()
        .filter(
            member ->
                confirmed
                    && keep != null
                    && !member.stays()
                    && !keep.equals(member.key())
                    && !keep.equals(member.sameFileAs()))
        .map(Member::path)
        .distinct()
        .toList();
  }
}
