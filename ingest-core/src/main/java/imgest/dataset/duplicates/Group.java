package imgest.dataset.duplicates;

import static java.util.Objects.requireNonNull;

import imgest.api.DuplicateGroup;
import imgest.api.DuplicateGroup.Kind;
import imgest.api.DuplicateOptions;
import imgest.dataset.duplicates.Candidate.Holder;
import imgest.dataset.duplicates.Candidate.State;
import imgest.row.Version;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Contents that belong together, on their way to being a {@link DuplicateGroup}. */
final class Group {
  /** Vectors that are this near were made from the same pixels. */
  private static final double SAME_VECTOR = 0.999999;

  private static final Comparator<Holder> LARGEST_FIRST =
      Comparator.<Holder>comparingLong(holder -> -holder.pixels)
          .thenComparingLong(holder -> holder.stamp == null ? 0 : -holder.stamp.size());

  final List<Candidate> candidates = new ArrayList<>();
  double score = 1;
  boolean similar;

  void add(Candidate candidate, double cosine) {
    candidates.add(candidate);
    score = Math.min(score, cosine);
  }

  /**
   * Returns nothing unless it has two files that are still there, and one in each set if there are
   * two.
   */
  Optional<DuplicateGroup> describe(DuplicateOptions options) {
    List<Holder> holders =
        candidates.stream()
            .flatMap(candidate -> candidate.holders.stream())
            .filter(holder -> holder.state != State.STALE)
            .sorted(Comparator.comparing(holder -> holder.key))
            .toList();
    if (holders.size() < 2
        || (options.against() != null
            && holders.stream().map(holder -> holder.inFolder).distinct().count() < 2)) {
      return Optional.empty();
    }
    boolean confirmed = holders.stream().allMatch(holder -> holder.state == State.PRESENT);
    List<@Nullable String> hashes =
        candidates.stream().map(candidate -> candidate.hash).distinct().toList();
    boolean identical =
        hashes.contains(null) ? !confirmed && score >= SAME_VECTOR : hashes.size() == 1;
    Predicate<Holder> isReference = holder -> options.against() != null && !holder.inFolder;
    Holder keeper =
        options.keep() == null
            ? null
            : Collections.min(holders, preferred(options.keep(), isReference));
    Map<Object, Holder> firstNames = new HashMap<>();
    Stream.concat(
            Stream.ofNullable(keeper),
            holders.stream().sorted(Comparator.comparing(holder -> holder.isLink)))
        .forEach(holder -> firstNames.putIfAbsent(holder.file, holder));
    Kind alike = similar ? Kind.SIMILAR : Kind.COPY;
    return Optional.of(
        new DuplicateGroup(
            identical,
            identical ? 1 : score,
            holders.stream().map(holder -> holder.key).toList(),
            identical ? Kind.IDENTICAL : alike,
            confirmed,
            keeper == null ? null : keeper.key,
            holders.stream()
                .map(
                    holder ->
                        member(
                            holder,
                            requireNonNull(firstNames.get(holder.file)),
                            holder.inArchive || isReference.test(holder)))
                .toList()));
  }

  /**
   * A file that was read comes before one that was not, one of the reference set before the others,
   * and a plain file before a link or an archive's member.
   */
  private static Comparator<Holder> preferred(
      DuplicateOptions.Keep rule, Predicate<Holder> isReference) {
    Comparator<Holder> oldest =
        Comparator.comparingLong(
            holder -> holder.stamp == null ? 0 : holder.stamp.modifiedMillis());
    return Comparator.<Holder, Boolean>comparing(holder -> holder.state != State.PRESENT)
        .thenComparing(isReference.negate()::test)
        .thenComparing(holder -> holder.isLink || holder.inArchive)
        .thenComparing(
            switch (rule) {
              case LARGEST -> LARGEST_FIRST;
              case OLDEST -> oldest;
              case NEWEST -> oldest.reversed();
            })
        .thenComparing(LARGEST_FIRST)
        .thenComparing(oldest)
        .thenComparingInt(holder -> holder.key.length());
  }

  private static DuplicateGroup.Member member(Holder holder, Holder firstName, boolean stays) {
    Version stamp = holder.stamp;
    return new DuplicateGroup.Member(
        holder.key,
        holder.path,
        stamp == null ? null : stamp.size(),
        stamp == null || stamp.modifiedMillis() == 0 ? null : stamp.modifiedMillis(),
        holder.width,
        holder.height,
        firstName.equals(holder) ? null : firstName.key,
        holder.isLink,
        stays);
  }
}
