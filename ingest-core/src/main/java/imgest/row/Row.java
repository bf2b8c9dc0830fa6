package imgest.row;

import imgest.api.Metadata;

/** A whole row. The vector is as wide as the store, and is shared, not copied. */
@SuppressWarnings("ArrayRecordComponent")
public record Row(String path, float[] vector, Metadata metadata) {}
