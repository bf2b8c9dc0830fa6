package imgest.cli.web;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import imgest.Imgest;
import imgest.api.ImgestException;
import imgest.api.RunOptions;
import imgest.api.SearchOptions;
import imgest.api.StoredImage;
import imgest.api.StoredRow;
import imgest.cli.common.Fields;
import imgest.dataset.StoredRows;
import imgest.row.Schema;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The table's rows, and their pictures. */
final class RowRoutes {
  private static final int MAX_ROWS = 500;
  private static final int MAX_VALUES = 16;
  private static final int MAX_TEXT = 300;
  private static final int MAX_FOLDERS = 1000;
  private static final int ROWS_FOR_FOLDERS = 2_000_000;
  private static final int MAX_SIDE = 1280;
  private static final long CACHED_BYTES = 64 << 20;

  /** How long a changed file may show as it was, where its row records no time. */
  private static final Duration FRESH = Duration.ofMinutes(5);

  private final Imgest imgest;
  private final StoredRows rows;

  /** The folders by the count of rows, since finding them reads every key. */
  private final Cache<Long, List<String>> folders =
      Caffeine.newBuilder().maximumSize(1).expireAfterWrite(FRESH).build();

  private final RunOptions limits;
  private final Turns decoder = new Turns();
  private final Cache<Size, byte[]> thumbnails =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_BYTES)
          .<Size, byte[]>weigher((size, jpeg) -> jpeg.length)
          .expireAfterWrite(FRESH)
          .build();

  private record Size(StoredRows.Picture picture, int side) {}

  RowRoutes(Imgest imgest, RunOptions limits) {
    this.imgest = imgest;
    this.limits = limits;
    this.rows = imgest.storedRows();
  }

  void list(Context request) {
    Question question =
        new Question(
            request, "after", "limit", "values", "where", "folder", "since", "until", "files");
    SearchOptions options = question.narrowing().allParts(!question.flag("files"));
    int limit = question.number("limit", 50, 1, MAX_ROWS);
    int values = question.number("values", 0, 0, MAX_VALUES);
    List<StoredImage> found = rows.page(question.text("after").orElse(""), limit + 1, options);
    List<StoredImage> page = found.stream().limit(limit).toList();
    Map<String, float[]> starts = new HashMap<>();
    Map<String, Map<String, Object>> own =
        values > 0 ? rows.itemColumns(page.stream().map(StoredImage::key).toList()) : Map.of();
    if (values > 0) {
      for (StoredRow row : rows.find(page.stream().map(StoredImage::key).toList())) {
        starts.put(row.key(), Arrays.copyOf(row.vector(), Math.min(values, row.vector().length)));
      }
    }
    List<Map<String, @Nullable Object>> listed = new ArrayList<>();
    for (StoredImage row : page) {
      Map<String, @Nullable Object> fields = Fields.ofRow(row);
      if (values > 0) {
        fields.put("embedding_start", starts.getOrDefault(row.key(), new float[0]));
        Map<String, Object> further = new LinkedHashMap<>(own.getOrDefault(row.key(), Map.of()));
        further.replaceAll(
            (name, value) ->
                value instanceof String text ? StringUtils.abbreviate(text, MAX_TEXT) : value);
        fields.put("item_columns", further);
      }
      listed.add(fields);
    }
    Map<String, @Nullable Object> answer =
        Fields.of("rows", listed, "next", found.size() > limit ? page.get(limit - 1).key() : null);
    if (question.has("since") || question.has("until")) {
      answer.put("undated", imgest.searches().undated(options));
    }
    request.json(answer);
  }

  void columns(Context request) {
    request.json(
        Fields.of(
            "has_text",
            imgest.hasText(),
            "columns",
            rows.schema().columns().stream()
                .map(
                    column ->
                        Fields.of(
                            "name",
                            column.name(),
                            "type",
                            column.type().name().toLowerCase(Locale.ROOT),
                            "built_in",
                            Schema.OWN.columns().contains(column)))
                .toList()));
  }

  void folders(Context request) {
    request.json(
        Map.of(
            "folders",
            folders.get(
                imgest.status().rows(), count -> rows.folders(ROWS_FOR_FOLDERS, MAX_FOLDERS))));
  }

  void one(Context request) {
    String path = new Question(request, "path").required("path");
    StoredRow row = rows.find(List.of(path)).stream().findFirst().orElseThrow(Refusal::noRow);
    request.json(
        Fields.ofRow(
            row.path(),
            row.key(),
            row.metadata(),
            row.columns(),
            row.part(),
            "embedding",
            row.vector()));
  }

  void thumbnail(Context request) {
    Question question = new Question(request, "path", "size");
    int side = question.number("size", 320, 16, MAX_SIDE);
    Size size = new Size(rows.picture(question.required("path")).orElseThrow(Refusal::noRow), side);
    // A picture from the cache must not pass for a file that is still there.
    boolean gone = rows.isGone(size.picture().file());
    byte[] jpeg = gone ? null : thumbnails.getIfPresent(size);
    if (jpeg == null) {
      try {
        jpeg = decoder.take(() -> rows.thumbnail(size.picture(), side, limits));
      } catch (ImgestException e) {
        throw new Refusal(
            404,
            "no_picture",
            "Cannot show that picture: %s. If its volume is mounted elsewhere, use --path-map."
                .formatted(e.getMessage()),
            gone ? "gone" : null);
      }
      thumbnails.put(size, jpeg);
    }
    request.header("Cache-Control", "private, max-age=2").contentType("image/jpeg").result(jpeg);
  }
}
