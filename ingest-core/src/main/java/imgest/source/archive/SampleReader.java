package imgest.source.archive;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunReport.Skipped;
import imgest.source.Opener;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Reads an archive's pictures, each with its sidecars.
 *
 * <p>In a WebDataset the files of a sample lie together, and one pass does. An archive that does
 * not start like that may have its sidecars anywhere, so a first pass collects them.
 */
final class SampleReader {
  private static final int PROBED_MEMBERS = 48;

  /** Names such as photo.0001.jpg make one endless sample, so only this many pictures wait. */
  private static final int WAITING_PICTURES = 8;

  private final Archive archive;
  private final BiConsumer<String, Skipped> skipped;
  private final Sidecars sidecars = new Sidecars();
  private final Deque<Sample> waiting = new ArrayDeque<>();
  private final Map<String, Integer> timesNamed = new HashMap<>();
  private boolean complete = true;

  /**
   * A picture.
   *
   * @param name within the archive
   * @param occurrence counts the members with this name, from 1
   * @param bytes empty if it could not be read
   * @param content gives those bytes, or says why it could not
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Sample(String name, int occurrence, byte[] bytes, Opener content) {}

  interface Receiver {
    /** The sidecars are not complete if the archive has a fault before which they may not lie. */
    void accept(Sample picture, Map<String, byte[]> sidecars, boolean complete)
        throws InterruptedException;
  }

  SampleReader(Archive archive, BiConsumer<String, Skipped> skipped) {
    this.archive = archive;
    this.skipped = skipped;
  }

  /** The pictures that were read before a fault are handed on too. */
  void read(Receiver receiver) throws IOException, InterruptedException {
    boolean together = startsWithSamples();
    if (!together) {
      collectSidecars();
    }
    try (MemberStream members = archive.open()) {
      String sample = "";
      for (String name = members.next(); name != null; name = members.next()) {
        Optional<Skipped> kind = archive.kindOf(name);
        if (kind.isPresent() && kind.get() != Skipped.SIDECAR) {
          skipped.accept(name, kind.get());
          continue;
        }
        if (together && !Sidecars.sampleOf(name).equals(sample)) {
          finish(receiver);
          sample = Sidecars.sampleOf(name);
        }
        if (kind.isEmpty()) {
          waiting.add(picture(name, members));
          handOn(together ? WAITING_PICTURES : 0, receiver);
        } else if (together) {
          keepSidecar(name, members);
        }
      }
    } catch (IOException e) {
      complete = false;
      finish(receiver);
      throw e;
    }
    finish(receiver);
  }

  private void handOn(int leaving, Receiver receiver) throws InterruptedException {
    while (waiting.size() > leaving) {
      Sample picture = waiting.remove();
      receiver.accept(picture, sidecars.of(picture.name()), complete);
    }
  }

  private void finish(Receiver receiver) throws InterruptedException {
    handOn(0, receiver);
    sidecars.clear().forEach(unused -> skipped.accept(unused, Skipped.SIDECAR));
  }

  private Sample picture(String name, MemberStream members) throws IOException {
    int occurrence = timesNamed.merge(name, 1, Integer::sum);
    try {
      byte[] bytes = members.read(archive.maxBytes());
      return new Sample(name, occurrence, bytes, Opener.holding(bytes));
    } catch (ImgestException e) {
      requireMembersFault(e);
      return new Sample(name, occurrence, new byte[0], Opener.failing(e.code(), e.getMessage()));
    }
  }

  private void keepSidecar(String name, MemberStream members) throws IOException {
    Optional<byte[]> content = sidecar(members);
    if (content.isPresent()) {
      sidecars.put(name, content.get());
    } else {
      skipped.accept(name, Skipped.SIDECAR);
    }
  }

  /** Returns nothing for one that is too large, or only a link. */
  static Optional<byte[]> sidecar(MemberStream members) throws IOException {
    try {
      return Optional.of(members.read(Sidecars.MAX_BYTES));
    } catch (ImgestException e) {
      requireMembersFault(e);
      return Optional.empty();
    }
  }

  private static void requireMembersFault(ImgestException error) {
    if (error.code() != ErrorCode.BAD_IMAGE && error.code() != ErrorCode.IMAGE_TOO_LARGE) {
      throw error;
    }
  }

  /** Says whether nearly each of the first samples has a picture and a sidecar, side by side. */
  private boolean startsWithSamples() {
    List<Set<Boolean>> samples = new ArrayList<>();
    try (MemberStream members = archive.open()) {
      String sample = "";
      for (int left = PROBED_MEMBERS; left > 0; left--) {
        String name = members.next();
        if (name == null) {
          return false;
        }
        Optional<Skipped> kind = archive.kindOf(name);
        if (kind.orElse(Skipped.SIDECAR) == Skipped.SIDECAR) {
          if (samples.isEmpty() || !Sidecars.sampleOf(name).equals(sample)) {
            samples.add(new HashSet<>());
            sample = Sidecars.sampleOf(name);
          }
          samples.get(samples.size() - 1).add(kind.isEmpty());
        }
      }
    } catch (IOException e) {
      // The pass that reads the pictures meets the fault too, and reports it.
      return false;
    }
    return samples.size() > 4
        && 4 * samples.stream().filter(kinds -> kinds.size() == 2).count() > 3L * samples.size();
  }

  private void collectSidecars() throws IOException {
    try (MemberStream members = archive.open()) {
      for (String name = members.next(); name != null; name = members.next()) {
        if (archive.kindOf(name).equals(Optional.of(Skipped.SIDECAR))) {
          keepSidecar(name, members);
        }
      }
    } catch (MemberStream.Refused e) {
      complete = false;
      // The pass that reads the pictures meets the fault too, and reports it.
    }
  }
}
