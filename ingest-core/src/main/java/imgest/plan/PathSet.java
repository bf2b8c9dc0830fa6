package imgest.plan;

import java.util.Collection;

/** Paths that need not all be in memory. */
public record PathSet(long size, Iterable<String> paths) {
  static PathSet of(Collection<String> paths) {
    return new PathSet(paths.size(), paths);
  }
}
