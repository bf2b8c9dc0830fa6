package imgest.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hits of one of many queries.
 *
 * @param failure why its picture could not be embedded, or null
 */
public record Answer(Query query, List<Hit> hits, @Nullable String failure) {}
