package imgest.dataset.duplicates;

import static java.util.Objects.requireNonNull;

import imgest.api.Cursor;
import imgest.api.ImgestException;
import imgest.api.RunOptions;
import imgest.media.Blob;
import imgest.media.Decoding;
import imgest.media.Media;
import imgest.media.Part;
import imgest.media.Pixels;
import imgest.media.picture.ImageDecoder;
import imgest.media.picture.Likeness;
import imgest.media.picture.Thumbnail;
import imgest.media.video.Sound;
import imgest.row.Column;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A content that others are compared with, by their pixels. A picture is decoded once for all of
 * them.
 */
final class Original {
  /** Pictures and pages are compared at up to this size, at which print can still be read. */
  private static final int SIDE = 1100;

  /** Frames are compared smaller, since video is compressed harder. */
  private static final int FRAME_SIDE = 160;

  private static final int MOST_FRAMES = 40;
  private static final double SAME_LENGTH_SECONDS = 0.5;
  private static final RunOptions LIMITS = new RunOptions();

  private final Candidate own;
  private final FileChecks files;
  private @Nullable List<Pixels> views;
  private @Nullable Sound sound;

  Original(Candidate own, FileChecks files) {
    this.own = own;
    this.files = files;
  }

  /** Says whether two contents that are present can be copies, without reading either. */
  static boolean mayBeCopies(Candidate one, Candidate other) {
    if (one.isPicture()) {
      byte[] first = one.outline;
      byte[] second = other.outline;
      return !one.flat
          && !other.flat
          && one.traits != null
          && other.traits != null
          && one.traits.canStandFor(other.traits)
          && first != null
          && second != null
          && Likeness.mayBeCopies(first, second);
    }
    if (one.medium.streams() || other.medium.streams()) {
      return one.medium.equals(other.medium)
          && (one.seconds == null
              || other.seconds == null
              || Math.abs(one.seconds - other.seconds) <= SAME_LENGTH_SECONDS);
    }
    return one.parts.equals(other.parts);
  }

  /** A file that can no longer be read or decoded is no copy. */
  boolean isCopiedBy(Candidate other) {
    if (Objects.equals(own.hash, other.hash) || !mayBeCopies(own, other)) {
      return Objects.equals(own.hash, other.hash);
    }
    try {
      if (!own.isPicture()) {
        return own.medium.streams()
            ? hasTheFramesOf(other) && hasTheSoundOf(other)
            : hasThePagesOf(other);
      }
      views = views == null ? views(own) : views;
      List<Pixels> theirs = views(other);
      // Two masks may differ by one level, which between lossless files of one size is no noise.
      if (requireNonNull(own.traits).lossless()
          && requireNonNull(other.traits).lossless()
          && own.pixels() == other.pixels()) {
        return Arrays.equals(views.get(0).rgb(), theirs.get(0).rgb());
      }
      return views.stream()
          .anyMatch(view -> theirs.stream().anyMatch(their -> Likeness.areCopies(view, their)));
    } catch (ImgestException e) {
      return false;
    }
  }

  /**
   * Many programs drop a colour profile when they make a copy, so a picture is seen without it too.
   */
  private List<Pixels> views(Candidate picture) {
    byte[] bytes = files.content(picture).whole();
    return Stream.concat(Stream.of(bytes), ImageDecoder.withoutProfile(bytes).stream())
        .map(
            file ->
                Media.PICTURE
                    .picture(Blob.of(file), "", Thumbnail.fitting(SIDE, LIMITS))
                    .orElseThrow())
        .toList();
  }

  /** Compares the two at the times of the frames of both. */
  private boolean hasTheFramesOf(Candidate other) {
    Blob first = files.content(own);
    Blob second = files.content(other);
    Decoding small = Thumbnail.fitting(FRAME_SIDE, LIMITS);
    List<String> times =
        Stream.concat(own.parts.stream(), other.parts.stream()).distinct().toList();
    int step = (times.size() - 1) / MOST_FRAMES + 1;
    return IntStream.iterate(0, at -> at < times.size(), at -> at + step)
        .mapToObj(times::get)
        .allMatch(
            time -> {
              Optional<Pixels> ours = own.medium.picture(first, time, small);
              Optional<Pixels> theirs = other.medium.picture(second, time, small);
              return ours.isPresent()
                  && theirs.isPresent()
                  && Likeness.areCopies(ours.get(), theirs.get());
            });
  }

  private boolean hasTheSoundOf(Candidate other) {
    sound = sound == null ? Sound.of(files.content(own)) : sound;
    return sound.isLike(Sound.of(files.content(other)));
  }

  private boolean hasThePagesOf(Candidate other) {
    try (Cursor<Part> first =
            own.medium.parts(files.content(own), Thumbnail.fitting(SIDE, LIMITS));
        Cursor<Part> second =
            other.medium.parts(files.content(other), Thumbnail.fitting(SIDE, LIMITS))) {
      Iterator<Part> theirs = second.iterator();
      for (Part page : first) {
        Part their = theirs.hasNext() ? theirs.next() : null;
        if (their == null
            || !Objects.equals(
                page.columns().get(Column.PAGE_TEXT), their.columns().get(Column.PAGE_TEXT))
            || !Likeness.areCopies(page.picture(), their.picture())) {
          return false;
        }
      }
      return !theirs.hasNext();
    }
  }
}
