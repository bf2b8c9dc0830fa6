package imgest.cli.web;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import imgest.Imgest;
import imgest.api.Hit;
import imgest.api.SearchOptions;
import imgest.api.StoreInfo;
import imgest.cli.common.Fields;
import imgest.cli.common.Period;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Searching and embedding. */
final class SearchRoutes {
  private static final int MAX_HITS = 1000;
  private static final int CACHED_TEXTS = 1000;

  private final Imgest imgest;

  /** For pictures. The library itself queues texts, and batches them. */
  private final Turns model = new Turns();

  private final Cache<Text, float[]> texts =
      Caffeine.newBuilder().maximumSize(CACHED_TEXTS).build();

  /** A store that is made anew may have another model. */
  private record Text(String words, StoreInfo store) {}

  SearchRoutes(Imgest imgest) {
    this.imgest = imgest;
  }

  void search(Context request) {
    Question question =
        new Question(
            request,
            "text",
            "path",
            "vector",
            "k",
            "folder",
            "since",
            "until",
            "min_score",
            "exact",
            "where",
            "words",
            "all_parts");
    int k = question.number("k", 10, 1, MAX_HITS);
    SearchOptions options =
        new SearchOptions()
            .exact(question.flag("exact"))
            .allParts(question.flag("all_parts"))
            .where(question.text("where").orElse(null))
            .folder(question.path("folder").orElse(null))
            .capturedFrom(question.period("since").map(Period::start).orElse(null))
            .capturedBefore(question.period("until").map(Period::end).orElse(null));
    question.cosine("min_score").ifPresent(options::minScore);
    if (question.flag("words")
        && (question.has("path") || question.has("vector") || question.upload().isPresent())) {
      throw Refusal.invalid("A search by words takes a text, and nothing else to search for.");
    }
    List<Hit> hits =
        question.flag("words")
            ? imgest.searchWords(question.required("text"), k, options)
            : imgest.search(query(question, "text", "path", "vector"), k, options);
    boolean hasText = imgest.hasText();
    request.json(Map.of("hits", hits.stream().map(hit -> Fields.ofHit(hit, hasText)).toList()));
  }

  void embed(Context request) {
    float[] vector = query(new Question(request, "text"), "text");
    request.json(Fields.of("dimension", vector.length, "embedding", vector));
  }

  private float[] query(Question question, String... kinds) {
    if (Stream.of(kinds).filter(question::has).count() + question.upload().stream().count() != 1) {
      throw Refusal.invalid(
          "Give exactly one of: " + String.join(", ", kinds) + ", or a picture as the body.");
    }
    if (question.has("text")) {
      return text(question.required("text"));
    }
    if (question.has("path")) {
      return imgest.storedRows().find(List.of(question.required("path"))).stream()
          .findFirst()
          .orElseThrow(Refusal::noRow)
          .vector();
    }
    return question.has("vector")
        ? question.vector("vector")
        : model.take(() -> imgest.query(question.upload().orElseThrow()));
  }

  private float[] text(String words) {
    if (words.isBlank()) {
      throw Refusal.invalid("The text is empty. Give some words.");
    }
    Text key = new Text(words, imgest.storedRows().info());
    float[] vector = texts.getIfPresent(key);
    if (vector == null) {
      vector = imgest.query(words);
      texts.put(key, vector);
    }
    return vector;
  }
}
