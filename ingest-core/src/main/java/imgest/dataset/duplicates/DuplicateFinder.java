package imgest.dataset.duplicates;

import static java.util.Objects.requireNonNullElse;

import imgest.api.DuplicateGroup;
import imgest.api.DuplicateOptions;
import imgest.api.Listener;
import imgest.dataset.duplicates.Candidate.Link;
import imgest.io.Parallel;
import imgest.source.PathMap;
import imgest.source.Storage;
import imgest.source.StoredFiles;
import imgest.store.RowReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the groups of copies in any store. Each copy is compared with the largest picture of its
 * group, so no chain of small differences can join two pictures.
 */
public record DuplicateFinder(
    RowReader store, PathMap paths, Storage storage, int threads, Listener listener) {
  /**
   * A cosine that tells most near copies from other pictures, where pixels cannot or are not to
   * decide.
   */
  public static final double NEAR = 0.93;

  /** Returns the largest groups first. */
  public List<DuplicateGroup> find(DuplicateOptions options) {
    Scope scope = Scope.of(options, store, paths);
    Candidates candidates = new Candidates(store, paths, threads, listener);
    candidates.read(scope);
    List<Candidates.Cluster> clusters =
        options.minScore() != null || options.similar()
            ? candidates.clusters(scope, requireNonNullElse(options.minScore(), NEAR))
            : List.of();
    Map<Candidate, Integer> clusterOf = new HashMap<>();
    IntStream.range(0, clusters.size())
        .forEach(
            index -> clusters.get(index).candidates().forEach(each -> clusterOf.put(each, index)));
    if (options.minScore() != null) {
      candidates
          .all()
          .forEach(
              each ->
                  each.links.removeIf(
                      link ->
                          !clusterOf.containsKey(each)
                              || !Objects.equals(
                                  clusterOf.get(each), clusterOf.get(link.other()))));
    }
    Predicate<Candidate> isCompared = each -> !each.links.isEmpty() || clusterOf.containsKey(each);
    List<Candidate> involved =
        candidates.all().stream()
            .filter(each -> each.holders.size() > 1 || isCompared.test(each))
            .toList();

    Map<Candidate, Group> groups = new ConcurrentHashMap<>();
    try (FileChecks files = new FileChecks(new StoredFiles(storage), threads)) {
      files.check(involved, isCompared, listener);
      involved.forEach(each -> each.links.removeIf(link -> !mayBeCopies(each, link)));
      files.extract(involved.stream().filter(each -> !each.links.isEmpty()).toList());
      Parallel.forEach(threads, linkedSets(involved), set -> gather(set, files, groups));
    }
    clusters.forEach(cluster -> join(cluster, groups));
    reportStale(involved);
    return groups.values().stream()
        .distinct()
        .flatMap(group -> group.describe(options).stream())
        .sorted(
            Comparator.<DuplicateGroup>comparingInt(group -> -group.paths().size())
                .thenComparing(group -> group.paths().get(0)))
        .toList();
  }

  /** Where a file cannot be read, the cosine alone has to say it. */
  private static boolean mayBeCopies(Candidate one, Link link) {
    Candidate other = link.other();
    if (one.present().isPresent() && other.present().isPresent()) {
      return Objects.equals(one.hash, other.hash) || Original.mayBeCopies(one, other);
    }
    return !one.isStale() && !other.isStale() && !one.flat && !other.flat && link.cosine() >= NEAR;
  }

  /** Parts the candidates that still have a file into sets with no link between them. */
  private static List<List<Candidate>> linkedSets(List<Candidate> candidates) {
    List<List<Candidate>> sets = new ArrayList<>();
    Set<Candidate> seen = new HashSet<>();
    for (Candidate first : candidates) {
      if (!first.isStale() && seen.add(first)) {
        List<Candidate> set = new ArrayList<>(List.of(first));
        for (int next = 0; next < set.size(); next++) {
          set.get(next).links.stream().map(Link::other).filter(seen::add).forEach(set::add);
        }
        sets.add(set);
      }
    }
    return sets;
  }

  /**
   * Lets each content that has no group yet, from the largest down, gather its copies along the
   * links.
   */
  private static void gather(List<Candidate> set, FileChecks files, Map<Candidate, Group> groups) {
    set.sort(
        Comparator.<Candidate, Boolean>comparing(each -> each.present().isEmpty())
            .thenComparingLong(each -> -each.pixels()));
    for (Candidate largest : set) {
      Group group = new Group();
      if (groups.putIfAbsent(largest, group) != null) {
        continue;
      }
      group.add(largest, 1);
      Original original = new Original(largest, files);
      Set<Candidate> tried = new HashSet<>();
      for (int next = 0; next < group.candidates.size(); next++) {
        for (Link link : group.candidates.get(next).links) {
          Candidate other = link.other();
          if (!groups.containsKey(other)
              && tried.add(other)
              && (other.present().isEmpty() || original.isCopiedBy(other))) {
            groups.put(other, group);
            group.add(other, link.cosine());
          }
        }
      }
    }
  }

  /** Makes one group of those that a cluster touches. A flat picture looks like nothing. */
  private static void join(Candidates.Cluster cluster, Map<Candidate, Group> groups) {
    List<Group> parts =
        cluster.candidates().stream()
            .filter(each -> !each.flat)
            .flatMap(each -> Stream.ofNullable(groups.get(each)))
            .distinct()
            .toList();
    if (parts.size() > 1) {
      Group joined = new Group();
      joined.similar = true;
      parts.forEach(part -> part.candidates.forEach(each -> joined.add(each, cluster.score())));
      joined.candidates.forEach(each -> groups.put(each, joined));
    } else {
      parts.forEach(
          part ->
              part.score =
                  Math.max(
                      part.score,
                      part.candidates.size() <= cluster.candidates().size() ? cluster.score() : 0));
    }
  }

  private void reportStale(List<Candidate> involved) {
    long stale =
        involved.stream()
            .flatMap(each -> each.holders.stream())
            .filter(holder -> holder.state == Candidate.State.STALE)
            .count();
    if (stale > 0) {
      listener.warning(
          "Files left out because they are gone or have changed: %s. `imgest run --prune` brings the store up to date."
              .formatted(stale));
    }
  }
}
