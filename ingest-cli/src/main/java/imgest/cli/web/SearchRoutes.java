package imgest.cli.web;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import imgest.Imgest;
import imgest.api.Hit;
import imgest.api.Query;
import imgest.api.SearchOptions;
import imgest.api.StoreInfo;
import imgest.cli.common.Fields;
import imgest.dataset.Snippets;
import io.javalin.http.Context;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Searching and embedding. */
final class SearchRoutes {
  private static final int MAX_HITS = 1000;
  private static final int MAX_QUERIES = 1000;
  private static final int MAX_HITS_IN_ALL = 100_000;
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
            "all_parts",
            "strong",
            "queries");
    int k = question.number("k", 10, 1, MAX_HITS);
    SearchOptions options =
        question
            .narrowing()
            .exact(question.flag("exact"))
            .allParts(question.flag("all_parts"))
            .strongOnly(question.flag("strong"))
            .kind(kind(question));
    question.cosine("min_score").ifPresent(options::minScore);
    if (question.flag("words")
        && (question.has("path") || question.has("vector") || question.upload().isPresent())) {
      throw Refusal.invalid("A search by words takes a text, and nothing else to search for.");
    }
    Map<String, Object> answer = new LinkedHashMap<>();
    if (question.has("queries")) {
      answer.put("results", results(question, k, options));
    } else {
      answer.put(
          "hits",
          fields(
              question.text("text").orElse(""),
              question.flag("words")
                  ? imgest.searchWords(question.required("text"), k, options)
                  : imgest.search(query(question, "text", "path", "vector"), k, options)));
    }
    if (question.has("since") || question.has("until")) {
      answer.put("undated", imgest.searches().undated(options));
    }
    request.json(answer);
  }

  /** Nobody knows what a bare vector was made from. */
  private static Query.@Nullable Kind kind(Question question) {
    if (question.has("vector")) {
      return null;
    }
    return question.has("text") ? Query.Kind.TEXT : Query.Kind.PICTURE;
  }

  /** Each query is a text. A request never has a file read, or a URL fetched. */
  private List<Map<String, Object>> results(Question question, int k, SearchOptions options) {
    List<String> asked = question.texts("queries", MAX_QUERIES);
    if (Stream.of("text", "path", "vector").anyMatch(question::has)
        || (long) k * asked.size() > MAX_HITS_IN_ALL) {
      throw Refusal.invalid(
          "Give queries without text, path or vector, and ask for at most %s hits in all."
              .formatted(MAX_HITS_IN_ALL));
    }
    List<Map<String, Object>> results = new ArrayList<>();
    BiConsumer<String, List<Hit>> add =
        (query, hits) -> results.add(Map.of("query", query, "hits", fields(query, hits)));
    if (question.flag("words")) {
      asked.forEach(words -> add.accept(words, imgest.searchWords(words, k, options)));
    } else {
      imgest.searchAll(
          asked.stream().map(Query::of).toList(),
          k,
          options,
          found -> add.accept(found.query().toString(), found.hits()));
    }
    return results;
  }

  private List<Map<String, @Nullable Object>> fields(String query, List<Hit> hits) {
    boolean hasText = imgest.hasText();
    List<Map<String, @Nullable Object>> all = new ArrayList<>();
    for (Hit hit : hits) {
      Map<String, @Nullable Object> fields = Fields.ofHit(hit, hasText);
      String snippet = hit.snippet();
      if (snippet != null) {
        Snippets words = new Snippets(query);
        fields.put("marks", words.marks(snippet));
        fields.put("most_words", words.hasMostWords(snippet));
      }
      all.add(fields);
    }
    return all;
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
