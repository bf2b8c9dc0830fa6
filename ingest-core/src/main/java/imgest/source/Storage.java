package imgest.source;

import imgest.api.Location;
import imgest.api.S3Options;
import imgest.row.Version;
import imgest.source.s3.Buckets;
import java.io.IOException;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads single files wherever they are. It connects to S3 only when an address asks for it. */
public final class Storage implements AutoCloseable {
  /** What to look at when a bucket refuses or cannot be reached. */
  public static final String REMEDY =
      "Check the bucket, --s3-endpoint, --s3-region, and the keys and their rights";

  private final S3Options options;
  private final Map<String, String> environment;
  private final FileCalls calls;
  private @Nullable Buckets buckets;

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
    return file instanceof Location.InBucket object
        ? buckets().read(object, maxBytes)
        : LocalFiles.read(((Location.Local) file).path(), maxBytes, calls);
  }

  /** Returns nothing for what is not a regular file, such as a pipe, or cannot be looked at. */
  public Optional<Version> stamp(Location file) {
    if (file instanceof Location.InBucket object) {
      return object.key().isEmpty() ? Optional.empty() : buckets().stamp(object);
    }
    try {
      return Optional.of(calls.attributes(((Location.Local) file).path()))
          .filter(BasicFileAttributes::isRegularFile)
          .map(LocalFiles::stamp);
    } catch (FileCalls.Stalled e) {
      throw FileCalls.failure(e);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  @Override
  public synchronized void close() {
    if (buckets != null) {
      buckets.close();
      buckets = null;
    }
  }
}
