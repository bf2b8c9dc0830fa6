package imgest.source;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location.InBucket;
import imgest.api.RunReport.Skipped;
import imgest.row.Item;
import imgest.row.Version;
import imgest.source.s3.Buckets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The images under some prefixes of buckets, and some objects by name. The key is the address.
 *
 * @param folders the roots, each ending in a slash, none in another
 * @param starts where a scan starts, at or below those
 */
record BucketSource(
    List<String> folders,
    List<String> starts,
    Set<String> namedItems,
    boolean oneLevel,
    FileFilter filter,
    Storage storage)
    implements Source {
  /** Each request is mostly a wait. */
  static final int REQUESTS = 32;

  static BucketSource of(
      List<InBucket> roots, List<InBucket> listed, FileFilter filter, Storage storage) {
    List<String> folders = new ArrayList<>();
    Set<String> files = new LinkedHashSet<>();
    for (InBucket root : roots) {
      if ((FileKinds.of(root.key()).isEmpty() || FileKinds.isOptional(root.key()))
          && explained(root, () -> storage.stamp(root)).isPresent()) {
        files.add(root.toString());
      } else {
        folders.add(root.asFolder().toString());
      }
    }
    listed.forEach(
        entry -> (entry.equals(entry.asFolder()) ? folders : files).add(entry.toString()));
    List<String> outer = PathMap.outermost(folders);
    files.removeIf(file -> outer.stream().anyMatch(file::startsWith));
    return new BucketSource(outer, outer, files, false, filter, storage);
  }

  private static <T> T explained(Object root, Supplier<T> call) {
    try {
      return call.get();
    } catch (ImgestException e) {
      throw e.code() == ErrorCode.INVALID_ARGUMENT
          ? e
          : new ImgestException(
              e.code(),
              "Cannot scan %s: %s. %s.".formatted(root, e.getMessage(), Storage.REMEDY),
              e);
    }
  }

  /** A bucket has no folders, so a prefix with nothing under it is all that a typo looks like. */
  void requireRoots() {
    for (String folder : folders) {
      Buckets.Page page = page(folder, null);
      while (page.objects().isEmpty() && page.folders().isEmpty() && page.next() != null) {
        page = page(folder, page.next());
      }
      if (page.objects().isEmpty()
          && page.folders().isEmpty()
          && !InBucket.parse(folder).key().isEmpty()) {
        throw new ImgestException(
            ErrorCode.SOURCE_UNAVAILABLE,
            "Cannot scan %s: no object is there. Check the prefix and its letter case. If they are gone for good, `imgest remove` deletes their rows."
                .formatted(folder));
      }
    }
  }

  /** Fails if a root cannot be listed. It may be empty. */
  void requireAccess() {
    folders.forEach(folder -> page(folder, null));
  }

  BucketSource below(List<InBucket> parts, boolean shallow) {
    List<String> entered =
        parts.stream().map(part -> part.asFolder().toString()).filter(this::enters).toList();
    return new BucketSource(folders, entered, Set.of(), shallow, filter, storage);
  }

  BucketSource namedOnly() {
    return new BucketSource(folders, List.of(), namedItems, false, filter, storage);
  }

  private boolean enters(String folder) {
    return rootOf(folder)
        .filter(
            root ->
                root.equals(folder)
                    || !(filter.hides(asPath(root), asPath(folder))
                        || filter.prunes(asPath(root), asPath(folder))))
        .isPresent();
  }

  private Optional<String> rootOf(String key) {
    return folders.stream().filter(key::startsWith).findFirst();
  }

  /**
   * Patterns are matched on paths. A name of dots would be taken for a step, and is hidden anyway.
   */
  private static Path asPath(String address) {
    return FileNames.path(
        address
            .substring("s3:/".length())
            .replaceAll("//+", "/")
            .replaceAll("/\\.\\.?(?=/|$)", "/._"));
  }

  boolean owns(String key) {
    return namedItems.contains(key) || rootOf(key).isPresent();
  }

  @Override
  public List<String> roots() {
    return starts;
  }

  @Override
  public boolean covers(String path) {
    return rootOf(path).isPresent() && !isInAHiddenFolder(path) && skips(path).isEmpty();
  }

  private boolean isInAHiddenFolder(String key) {
    return filter.hides(
        asPath(rootOf(key).orElseThrow()), asPath(key.substring(0, key.lastIndexOf('/') + 1)));
  }

  private Optional<Skipped> skips(String key) {
    return filter.skipsListed(
        asPath(rootOf(key).orElse("s3://" + InBucket.parse(key).bucket())), asPath(key), key);
  }

  @Override
  public void scan(Visitor visitor) throws InterruptedException {
    for (String start : starts) {
      String token = null;
      do {
        Buckets.Page page = page(start, token);
        for (Map.Entry<InBucket, Version> object : page.objects().entrySet()) {
          String key = object.getKey().toString();
          // Consoles make an empty object for each folder.
          if (!key.endsWith("/") && !isInAHiddenFolder(key)) {
            report(key, Optional.of(object.getValue()), visitor);
          }
        }
        for (InBucket folder : page.folders()) {
          if (enters(folder.toString())) {
            visitor.folder(folder);
          }
        }
        token = page.next();
      } while (token != null);
    }
    scanNamed(visitor);
  }

  private Buckets.Page page(String folder, @Nullable String token) {
    return explained(folder, () -> storage.buckets().list(InBucket.parse(folder), oneLevel, token));
  }

  private void scanNamed(Visitor visitor) throws InterruptedException {
    ExecutorService threads = Executors.newFixedThreadPool(REQUESTS);
    try {
      Deque<Map.Entry<String, Future<Optional<Version>>>> asked = new ArrayDeque<>();
      for (Iterator<String> keys = namedItems.iterator(); keys.hasNext() || !asked.isEmpty(); ) {
        while (keys.hasNext() && asked.size() < 2 * REQUESTS) {
          String key = keys.next();
          asked.add(
              Map.entry(
                  key,
                  threads.submit(() -> explained(key, () -> storage.stamp(InBucket.parse(key))))));
        }
        Map.Entry<String, Future<Optional<Version>>> next = asked.remove();
        report(next.getKey(), answer(next.getValue()), visitor);
      }
    } finally {
      threads.shutdownNow();
    }
  }

  /** An object that is refused is reported when it is read, with the reason. */
  private static Optional<Version> answer(Future<Optional<Version>> asked)
      throws InterruptedException {
    try {
      return asked.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof ImgestException refusal
          && refusal.code() == ErrorCode.SOURCE_UNAVAILABLE) {
        return Optional.empty();
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  private void report(String key, Optional<Version> stamp, Visitor visitor)
      throws InterruptedException {
    Version known = stamp.orElse(new Version(0, 0));
    Optional<Skipped> skipped = skips(key);
    if (skipped.isEmpty()
        && filter.mayHoldAnImage(
            key, known.size(), bytes -> known.size() == 0 ? new byte[0] : start(key, bytes))) {
      visitor.item(new Item(key, known, stamp.isPresent()));
    } else {
      visitor.skipped(key, skipped.orElse(Skipped.OTHER));
    }
  }

  private byte[] start(String key, int bytes) throws IOException {
    try {
      return storage.buckets().range(InBucket.parse(key), 0, bytes);
    } catch (ImgestException e) {
      throw new IOException(e);
    }
  }

  @Override
  public Opener opener(String path) {
    return storage.opener(InBucket.parse(path));
  }

  @Override
  public boolean isGone(String path) {
    return explained(path, () -> storage.stamp(InBucket.parse(path))).isEmpty();
  }

  @Override
  public String describe(String path) {
    return path;
  }
}
