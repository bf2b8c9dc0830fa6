package imgest.cli.common;

import imgest.api.DuplicateGroup;
import imgest.api.Hit;
import imgest.api.Label;
import imgest.api.Metadata;
import imgest.api.PartInfo;
import imgest.api.StoredImage;
import imgest.row.Keys;
import imgest.row.Schema;
import imgest.row.Values;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the fields of a JSON line, in order. */
public final class Fields {
  private Fields() {}

  public static Map<String, @Nullable Object> of(@Nullable Object... namesAndValues) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      fields.put(String.valueOf(namesAndValues[i]), namesAndValues[i + 1]);
    }
    return fields;
  }

  /** Returns the fields of a row. Its own come after the path, and before the columns. */
  public static Map<String, @Nullable Object> ofRow(
      String path,
      String key,
      Metadata metadata,
      Map<String, Object> columns,
      PartInfo part,
      @Nullable Object... own) {
    Map<String, @Nullable Object> fields = of("path", path);
    fields.putAll(of(own));
    Values standard = Values.of(metadata);
    Schema.STANDARD.columns().forEach(column -> fields.put(column.name(), standard.plain(column)));
    if (!key.equals(path)) {
      fields.put("key", key);
    }
    if (!Keys.itemOf(key).equals(path)) {
      fields.put("id", Keys.itemOf(key));
    }
    of("time", part.time(), "duration", part.duration(), "page", part.page(), "pages", part.pages())
        .forEach((name, value) -> fields.compute(name, (same, none) -> value));
    if (!columns.isEmpty()) {
      Values carried = new Values(columns);
      Map<String, @Nullable Object> plain = new LinkedHashMap<>();
      carried.schema().columns().forEach(column -> plain.put(column.name(), carried.plain(column)));
      fields.put("columns", plain);
    }
    return fields;
  }

  public static Map<String, @Nullable Object> ofRow(StoredImage row) {
    return ofRow(row.path(), row.key(), row.metadata(), row.columns(), row.part());
  }

  public static Map<String, @Nullable Object> ofLabel(Label label) {
    StoredImage row = label.row();
    Map<String, @Nullable Object> fields =
        ofRow(
            row.path(),
            row.key(),
            row.metadata(),
            row.columns(),
            row.part(),
            "label",
            label.label(),
            "score",
            (float) label.score(),
            "rank",
            label.rank());
    Schema.STANDARD.names().forEach(fields::remove);
    return fields;
  }

  public static Map<String, @Nullable Object> ofGroup(DuplicateGroup group) {
    Map<String, @Nullable Object> fields =
        of(
            "identical",
            group.identical(),
            "score",
            (float) group.score(),
            "paths",
            group.paths(),
            "kind",
            group.kind().name().toLowerCase(Locale.ROOT),
            "confirmed",
            group.confirmed());
    fields.compute("keep", (name, none) -> group.keep());
    fields.put(
        "files",
        group.members().stream()
            .map(
                file ->
                    of(
                        "key",
                        file.key(),
                        "path",
                        file.path(),
                        "file_size",
                        file.size(),
                        "file_mtime_ms",
                        file.modifiedMillis(),
                        "image_width",
                        file.width(),
                        "image_height",
                        file.height(),
                        "same_file_as",
                        file.sameFileAs(),
                        "link",
                        file.link(),
                        "stays",
                        file.stays()))
            .toList());
    return fields;
  }

  /** Returns the fields of a hit. In a store that has text, they say what it has matched by. */
  public static Map<String, @Nullable Object> ofHit(Hit hit, boolean storeHasText) {
    Map<String, @Nullable Object> fields =
        ofRow(
            hit.path(),
            hit.key(),
            hit.metadata(),
            hit.columns(),
            hit.part(),
            "score",
            (float) hit.score());
    fields.compute("strong", (name, none) -> hit.strong());
    if (hit.snippet() != null) {
      fields.putAll(of("match", "words", "snippet", hit.snippet()));
    } else if (storeHasText) {
      fields.put("match", "picture");
    }
    return fields;
  }
}
