package imgest.api;

import java.util.Map;

/** A row without its vector. Its components mean what those of {@link Hit} do. */
public record StoredImage(
    String path, Metadata metadata, String key, Map<String, Object> columns, PartInfo part) {}
