package imgest.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A search result.
 *
 * @param path the file, archive's member or URL, or the key of an item that a caller supplied
 * @param score the cosine between the query and the row, whatever metric the index uses; in a
 *     search by words, its BM25
 * @param key the row's own key, which is the path unless the row has an id or is one of several
 *     parts
 * @param columns the values of the user's own columns, by name
 * @param snippet in a search by words, some of the row's text around them; otherwise null
 * @param strong whether the score is as high as those of true matches mostly are; null if the model
 *     has no calibration for the kind of query
 */
public record Hit(
    String path,
    double score,
    Metadata metadata,
    String key,
    Map<String, Object> columns,
    PartInfo part,
    @Nullable String snippet,
    @Nullable Boolean strong) {}
