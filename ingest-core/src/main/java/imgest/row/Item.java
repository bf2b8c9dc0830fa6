package imgest.row;

import imgest.api.Metadata;

/**
 * A file that a scan found.
 *
 * @param path the key under which it is stored
 * @param stamp taken before the file is read, so a change made during the read shows next time
 * @param readable whether permissions let this process read it
 */
public record Item(String path, Version stamp, boolean readable) {
  /** Returns the facts about a picture, for this file that holds it. */
  public Metadata describe(Metadata picture, String hash) {
    return new Metadata(
        stamp.size(),
        stamp.modifiedMillis(),
        hash,
        picture.imageWidth(),
        picture.imageHeight(),
        picture.imageFormat(),
        picture.capturedAt(),
        picture.embeddingModel());
  }
}
