package imgest.api;

import java.io.Serializable;

/**
 * One of several parts into which workers split a volume, by a hash of each file's key.
 *
 * @param index from 0 to {@code count - 1}
 */
public record Shard(int index, int count) implements Serializable {
  public static final Shard WHOLE = new Shard(0, 1);

  public Shard {
    if (index < 0 || index >= count) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot take shard %s/%s: shards count from 0, so four workers take 0/4 to 3/4."
              .formatted(index, count));
    }
  }

  /** Returns it as I/N. */
  @Override
  public String toString() {
    return index + "/" + count;
  }
}
