package imgest.api;

import java.util.Map;

/**
 * A search result.
 *
 * @param path the file, archive's member or URL, or the key of an item that a caller supplied
 * @param score the cosine between the query and the row, whatever metric the index uses
 * @param key the row's own key, which is the path unless the row has an id or is one of several
 *     parts
 * @param columns the values of the user's own columns, by name
 */
public record Hit(
    String path, double score, Metadata metadata, String key, Map<String, Object> columns) {}
