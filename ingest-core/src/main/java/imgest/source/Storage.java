package imgest.source;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.S3Options;
import imgest.io.AddOn;
import imgest.media.Blob;
import imgest.media.BlobStream;
import imgest.row.Version;
import imgest.source.s3.Buckets;
import imgest.source.web.Fetcher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads single files wherever they are. It makes a client only when an address asks for one. */
public final class Storage implements AutoCloseable {
  /** What to look at when a bucket refuses or cannot be reached. */
  public static final String REMEDY =
      "Check the bucket, --s3-endpoint, --s3-region, and the keys and their rights";

  private final S3Options options;
  private final Map<String, String> environment;
  private final FileCalls calls;
  private @Nullable Buckets buckets;
  private @Nullable Fetcher fetcher;

  public Storage(S3Options options, Map<String, String> environment) {
    this.options = options;
    this.environment = environment;
    this.calls = new FileCalls(environment);
  }

  FileCalls calls() {
    return calls;
  }

  public synchronized Buckets buckets() {
    if (buckets == null) {
      AddOn.S3.require();
      buckets = new Buckets(options, environment);
    }
    return buckets;
  }

  /**
   * Returns the file's content.
   *
   * @throws ImgestException whose message is the bare reason
   */
  public byte[] read(Location file, long maxBytes) {
    return opener(file).open(maxBytes, "").orElseThrow().bytes();
  }

  public Opener opener(Location file) {
    if (file instanceof Location.InBucket object) {
      return Opener.ofFile(
          maxBytes -> buckets().read(object, maxBytes), () -> blob(object, size(object)));
    }
    return file instanceof Location.OnWeb web
        ? (maxBytes, validator) -> fetcher().fetch(web.url(), maxBytes, validator)
        : LocalFiles.opener(((Location.Local) file).path(), calls);
  }

  private long size(Location.InBucket object) {
    return stamp(object)
        .orElseThrow(
            () -> new ImgestException(ErrorCode.SOURCE_UNAVAILABLE, "there is no such object"))
        .size();
  }

  private synchronized Fetcher fetcher() {
    if (fetcher == null) {
      fetcher = new Fetcher(options.settings(), environment);
    }
    return fetcher;
  }

  /** Streams a part of a file or object. A read fails as {@link #read} does. */
  public InputStream stream(Location file, long start, long end) {
    return new BlobStream(blob(file, end), start, end);
  }

  private Blob blob(Location file, long size) {
    return Blob.of(
        size,
        (start, length) ->
            file instanceof Location.InBucket object
                ? buckets().range(object, start, length)
                : LocalFiles.range(((Location.Local) file).path(), start, length, calls));
  }

  /** As {@link #stamp} for each file in turn. A local one that is blocked counts as absent. */
  public List<Optional<Version>> stamps(List<Location> files) {
    return files.stream().allMatch(Location.Local.class::isInstance)
        ? calls.each(
            Locations.paths(files), LocalFiles::stampIfRegular, (path, error) -> Optional.empty())
        : files.stream().map(this::stampIfAllowed).toList();
  }

  /** An object that is refused fails when it is read, with the reason. */
  private Optional<Version> stampIfAllowed(Location file) {
    try {
      return stamp(file);
    } catch (ImgestException e) {
      if (e.code() != ErrorCode.SOURCE_UNAVAILABLE) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /**
   * Returns nothing for what is not a regular file, such as a pipe, or cannot be looked at. A URL's
   * server is not asked.
   */
  public Optional<Version> stamp(Location file) {
    if (file instanceof Location.OnWeb web) {
      return Optional.of(Versions.ofUrl(web.url()));
    }
    if (file instanceof Location.InBucket object) {
      return object.key().isEmpty() ? Optional.empty() : buckets().stamp(object);
    }
    Path path = ((Location.Local) file).path();
    try {
      return calls.call(path, progress -> LocalFiles.stampIfRegular(path));
    } catch (IOException e) {
      throw FileCalls.failure(e);
    }
  }

  @Override
  public synchronized void close() {
    if (fetcher != null) {
      fetcher.close();
      fetcher = null;
    }
    if (buckets != null) {
      buckets.close();
      buckets = null;
    }
  }
}
