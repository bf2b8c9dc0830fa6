package imgest.dataset.duplicates;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import imgest.api.Cursor;
import imgest.api.Listener;
import imgest.api.Metadata;
import imgest.io.Parallel;
import imgest.media.Media;
import imgest.media.Medium;
import imgest.media.picture.Likeness;
import imgest.row.KeyRange;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Vectors;
import imgest.source.PathMap;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Match;
import imgest.store.lucene.NeighbourIndex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads a store's items, and links each content to its nearest others. A video or document counts
 * by its mean vector.
 */
final class Candidates {
  /** Nearly every resized or recompressed photo has at least this cosine with its original. */
  private static final double LEAST_COSINE = 0.8;

  /** Each content asks for so many others. More may reach it by asking themselves. */
  private static final int NEIGHBOURS = 12;

  private static final int BATCH = 512;

  private final RowReader store;
  private final PathMap paths;
  private final int threads;
  private final Listener listener;
  private final Map<String, Candidate> byContent = new LinkedHashMap<>();
  private final Map<String, Candidate> byKey = new HashMap<>();
  private final Set<Candidate> asked = new HashSet<>();
  private final List<Row> wholes = new ArrayList<>();

  /** A content that is to ask an index, with its vector. */
  private record Asker(Candidate candidate, Row row) {}

  Candidates(RowReader store, PathMap paths, int threads, Listener listener) {
    this.store = store;
    this.paths = paths;
    this.threads = threads;
    this.listener = listener;
  }

  Collection<Candidate> all() {
    return byContent.values();
  }

  /**
   * Takes in the items of the scope. Each in the folder asks for its neighbours among the others.
   */
  void read(Scope scope) {
    long total = store.count(scope.all());
    long[] done = {0};
    List<Asker> askingWholes = new ArrayList<>();
    try (NeighbourIndex pictures = NeighbourIndex.ofPictures(store, scope.among());
        Cursor<Row> rows = store.scan(KeyRange.ALL, scope.all(), RowReader.Detail.VECTOR)) {
      ItemRows.inBatches(
          rows,
          BATCH,
          items -> {
            List<Asker> askers = new ArrayList<>();
            for (List<Row> item : items.values()) {
              done[0] += item.size();
              add(ItemRows.distinct(item), scope)
                  .ifPresent(
                      asker -> (asker.candidate().isPicture() ? askers : askingWholes).add(asker));
            }
            ask(askers, pictures);
            listener.progress(done[0], Math.max(done[0], total));
          });
    }
    if (!askingWholes.isEmpty()) {
      try (NeighbourIndex index =
          NeighbourIndex.of(
              wholes.stream().filter(row -> scope.isAmong(row.key())).toList(), store.info())) {
        ask(askingWholes, index);
      }
    }
  }

  private Optional<Asker> add(List<Row> item, Scope scope) {
    Row first = item.get(0);
    if (item.stream()
        .anyMatch(row -> Vectors.defect(row.vector(), store.info().dimension()).isPresent())) {
      return Optional.empty();
    }
    Row whole = first;
    Medium medium = Keys.isPart(first.key()) ? Media.thatMade(first) : Media.PICTURE;
    Candidate candidate = candidate(first, medium);
    if (!candidate.isPicture()) {
      float[] sum = new float[first.vector().length];
      for (Row row : item) {
        for (int at = 0; at < sum.length; at++) {
          sum[at] += row.vector()[at];
        }
      }
      whole = new Row(first.item(), sum, first.columns().within(Schema.STANDARD));
      wholes.add(whole);
      candidate.parts =
          item.stream()
              .map(row -> Keys.partOf(row.key()))
              .sorted(Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()))
              .toList();
      candidate.seconds = first.part().duration();
    }
    Candidate.Holder holder =
        new Candidate.Holder(
            paths.toLocal(first.item()),
            paths.toLocal(first.path()),
            scope.isInFolder(first.item()),
            first.metadata());
    candidate.holders.add(holder);

    byKey.put(first.item(), candidate);
    return holder.inFolder && asked.add(candidate)
        ? Optional.of(new Asker(candidate, whole))
        : Optional.empty();
  }

  private Candidate candidate(Row row, Medium medium) {
    return byContent.computeIfAbsent(
        content(row, medium), unknown -> new Candidate(medium, row.metadata().contentHash()));
  }

  /** A row without a hash stands for itself. */
  private static String content(Row row, Medium medium) {
    return (medium.equals(Media.PICTURE) ? "" : "parts:")
        + requireNonNullElse(row.metadata().contentHash(), row.item());
  }

  private void ask(List<Asker> askers, NeighbourIndex index) {
    List<List<Match>> answers =
        Parallel.map(threads, askers, asker -> neighbours(asker.row(), index));
    for (int i = 0; i < askers.size(); i++) {
      Candidate own = askers.get(i).candidate();
      for (Match match : answers.get(i)) {
        Candidate other =
            own.isPicture()
                ? candidate(match.row(), Media.PICTURE)
                : requireNonNull(byKey.get(match.row().key()));
        if (!other.equals(own)
            && mayHaveOneShape(askers.get(i).row().metadata(), match.row().metadata())) {
          own.links.add(new Candidate.Link(other, (float) match.score()));
          other.links.add(new Candidate.Link(own, (float) match.score()));
        }
      }
    }
  }

  /** Asks for more while the copies of a few files fill the answer. */
  private static List<Match> neighbours(Row row, NeighbourIndex index) {
    float[] vector = Vectors.normalised(row.vector());
    for (int most = 2 * NEIGHBOURS; ; most *= 8) {
      List<Match> found = index.nearest(vector, most, LEAST_COSINE);
      Set<String> seen = new HashSet<>();
      List<Match> distinct =
          found.stream()
              .filter(match -> seen.add(content(match.row(), Media.PICTURE)))
              .limit(NEIGHBOURS)
              .toList();
      if (distinct.size() == NEIGHBOURS || found.size() < most) {
        return distinct;
      }
    }
  }

  private static boolean mayHaveOneShape(Metadata one, Metadata other) {
    return one.imageWidth() == null
        || one.imageHeight() == null
        || other.imageWidth() == null
        || other.imageHeight() == null
        || Likeness.haveOneShape(
            one.imageWidth(), one.imageHeight(), other.imageWidth(), other.imageHeight());
  }

  /** Contents that a chain of near pairs joins, and the lowest cosine among those pairs. */
  record Cluster(double score, List<Candidate> candidates) {}

  List<Cluster> clusters(Scope scope, double minScore) {
    List<NeighbourIndex.Cluster> found = new ArrayList<>();
    try (NeighbourIndex pictures = NeighbourIndex.ofPictures(store, scope.all());
        NeighbourIndex others = wholes.isEmpty() ? null : NeighbourIndex.of(wholes, store.info())) {
      found.addAll(pictures.clusters(minScore, listener));
      found.addAll(others == null ? List.of() : others.clusters(minScore, listener));
    }
    // A writer may have added rows since they were read.
    return found.stream()
        .map(
            cluster ->
                new Cluster(
                    cluster.score(),
                    cluster.keys().stream()
                        .flatMap(key -> Stream.ofNullable(byKey.get(key)))
                        .distinct()
                        .toList()))
        .toList();
  }
}
