package imgest.dataset.duplicates;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.Location;
import imgest.api.Metadata;
import imgest.api.RunOptions;
import imgest.dataset.duplicates.Candidate.Holder;
import imgest.dataset.duplicates.Candidate.State;
import imgest.io.Parallel;
import imgest.io.Sha256;
import imgest.media.Blob;
import imgest.media.Media;
import imgest.media.Part;
import imgest.media.picture.Likeness;
import imgest.media.picture.Sketch;
import imgest.media.picture.Thumbnail;
import imgest.media.picture.Traits;
import imgest.row.Version;
import imgest.source.Locations;
import imgest.source.StoredFiles;
import imgest.source.archive.Archive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of candidates. An archive is gone through once to check it, and once for the
 * members that are compared.
 */
final class FileChecks implements AutoCloseable {
  private static final int SKETCHED_SIDE = 96;

  private final StoredFiles files;
  private final int threads;
  private final Map<Holder, Location> archives = new ConcurrentHashMap<>();
  private final Map<Candidate, Path> extracted = new ConcurrentHashMap<>();
  private @Nullable Path spool;

  private record Held(Candidate candidate, Holder holder) {}

  FileChecks(StoredFiles files, int threads) {
    this.files = files;
    this.threads = threads;
  }

  /** Finds out the state of each of their files, and what a linked picture roughly looks like. */
  void check(Collection<Candidate> candidates, Predicate<Candidate> isCompared, Listener listener) {
    List<Held> all =
        candidates.stream()
            .flatMap(
                candidate -> candidate.holders.stream().map(holder -> new Held(candidate, holder)))
            .toList();
    AtomicLong done = new AtomicLong();
    BiConsumer<Held, Blob> look =
        (held, content) -> {
          look(held, content, isCompared.test(held.candidate()));
          listener.progress(done.incrementAndGet(), all.size());
        };
    Parallel.forEach(threads, all, held -> checkFile(held, look));
    readMembers(all, State.STALE, look);
    for (Candidate candidate : candidates) {
      // Beside a file that can be read, one whose folder is gone has been moved or deleted with it.
      boolean nearAFile =
          Stream.concat(Stream.of(candidate), candidate.links.stream().map(Candidate.Link::other))
              .anyMatch(each -> each.present().isPresent());
      candidate.holders.stream()
          .filter(holder -> holder.state == State.NOWHERE)
          .forEach(holder -> holder.state = nearAFile ? State.STALE : State.UNREADABLE);
    }
  }

  private void checkFile(Held held, BiConsumer<Held, Blob> look) {
    Holder holder = held.holder();
    try {
      Optional<Location> archive = files.archiveOf(holder.path);
      Location place = files.place(holder.path).orElse(null);
      if (archive.isPresent()) {
        archives.put(holder, archive.get());
        holder.inArchive = true;
      } else if (place != null) {
        Version stamp = files.storage().stamp(place).orElse(null);
        if (stamp == null) {
          holder.state = absence(place);
          return;
        }
        holder.stamp = stamp.label().isEmpty() ? stamp : holder.stamp;
        if (place instanceof Location.Local local) {
          holder.isLink = Files.isSymbolicLink(local.path());
          holder.file =
              requireNonNullElse(
                  Files.readAttributes(local.path(), BasicFileAttributes.class).fileKey(),
                  local.path().toRealPath());
        }
        look.accept(held, files.content(place, held.candidate().medium));
      }
    } catch (IOException | ImgestException e) {
      holder.state = State.UNREADABLE;
    }
  }

  private static State absence(Location place) {
    if (!(place instanceof Location.Local local)) {
      return State.STALE;
    }
    if (!Files.notExists(local.path())) {
      return State.UNREADABLE;
    }
    return Files.isDirectory(requireNonNullElse(local.path().getParent(), local.path()))
        ? State.STALE
        : State.NOWHERE;
  }

  private static void look(Held held, Blob content, boolean isCompared) {
    Candidate candidate = held.candidate();
    String hash = Sha256.PREFIX + content.sha256();
    candidate.hash = requireNonNullElse(candidate.hash, hash);
    held.holder().state = hash.equals(candidate.hash) ? State.PRESENT : State.STALE;
    if (held.holder().state == State.PRESENT
        && isCompared
        && candidate.isPicture()
        && candidate.outline == null) {
      try (Cursor<Part> parts =
          Media.PICTURE.parts(content, Thumbnail.fitting(SKETCHED_SIDE, new RunOptions()))) {
        Part part = parts.iterator().next();
        Metadata facts = part.columns().metadata();
        // A two-column table does not know the size.
        candidate.holders.forEach(
            holder ->
                holder.pixels =
                    (long) requireNonNull(facts.imageWidth())
                        * requireNonNull(facts.imageHeight()));
        candidate.flat = new Sketch(part.picture()).isFlat();
        candidate.traits = Traits.of(content.whole());
        candidate.outline = Likeness.outline(part.picture());
      } catch (ImgestException e) {
        // What cannot be decoded is a copy of nothing but its own bytes.
        candidate.flat = true;
      }
    }
  }

  /**
   * Hands on those of these files that are in archives. One that its archive lacks gets this state.
   */
  private void readMembers(List<Held> wanted, State lacking, BiConsumer<Held, Blob> receiver) {
    Map<Location, List<Held>> byArchive =
        wanted.stream()
            .filter(held -> archives.containsKey(held.holder()))
            .collect(Collectors.groupingBy(held -> requireNonNull(archives.get(held.holder()))));
    Parallel.forEach(
        threads,
        List.copyOf(byArchive.entrySet()),
        archive -> {
          Map<String, List<Held>> left =
              archive.getValue().stream()
                  .collect(
                      Collectors.groupingBy(
                          held -> {
                            String name =
                                held.holder()
                                    .path
                                    .substring(Locations.text(archive.getKey()).length() + 1);
                            return Archive.isPlainName(name)
                                ? name
                                : requireNonNullElse(held.candidate().hash, name);
                          }));
          State rest = lacking;
          try {
            Archive.forEachPicture(
                archive.getKey(),
                files.storage(),
                (name, bytes) ->
                    Stream.of(name, Sha256.PREFIX + Sha256.hex(bytes))
                        .flatMap(handle -> Stream.ofNullable(left.remove(handle)))
                        .flatMap(List::stream)
                        .forEach(held -> receiver.accept(held, Blob.of(bytes))));
          } catch (ImgestException e) {
            rest = State.UNREADABLE;
          }
          for (Held held : left.values().stream().flatMap(List::stream).toList()) {
            held.holder().state = rest;
          }
        });
  }

  /** Copies those of these candidates that are in archives to temporary files. */
  void extract(Collection<Candidate> candidates) {
    List<Held> members =
        candidates.stream()
            .flatMap(
                candidate ->
                    candidate
                        .present()
                        .filter(archives::containsKey)
                        .map(holder -> new Held(candidate, holder))
                        .stream())
            .toList();
    readMembers(
        members,
        State.STALE,
        (held, content) -> {
          try {
            extracted.put(
                held.candidate(),
                Files.write(Files.createTempFile(spool(), "member", ""), content.whole()));
          } catch (IOException e) {
            throw new ImgestException(ErrorCode.STATE_UNAVAILABLE, ImgestException.reason(e), e);
          }
        });
  }

  private synchronized Path spool() throws IOException {
    if (spool == null) {
      spool = Files.createTempDirectory("imgest-members-");
    }
    return spool;
  }

  /** Returns the content of a candidate that is present. An error gives the bare reason. */
  Blob content(Candidate candidate) {
    Path copy = extracted.get(candidate);
    return files.content(
        copy != null ? Location.of(copy) : Locations.of(candidate.present().orElseThrow().path),
        candidate.medium);
  }

  @Override
  public synchronized void close() {
    FileUtils.deleteQuietly(spool == null ? null : spool.toFile());
  }
}
