package imgest.api;

import java.util.Map;

/**
 * A row with its vector. The other components mean what those of {@link Hit} do.
 *
 * @param vector as wide as the store
 */
@SuppressWarnings("ArrayRecordComponent")
public record StoredRow(
    String path,
    float[] vector,
    Metadata metadata,
    String key,
    Map<String, Object> columns,
    PartInfo part) {}
