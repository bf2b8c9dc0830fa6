package imgest.media.video;

import imgest.api.Cursor;
import imgest.api.RunReport;
import imgest.media.Blob;
import imgest.media.Decoding;
import imgest.media.Medium;
import imgest.media.Part;
import imgest.media.Pixels;
import imgest.row.Keys;
import java.util.Optional;
import java.util.Set;

/** A video, with a part for a frame every few seconds. */
public final class VideoMedium implements Medium {
  private static final Set<String> EXTENSIONS =
      Set.of(
          "mp4 m4v mov avi mkv webm wmv flv mpg mpeg ts mts m2ts 3gp 3g2 rmvb lrv insv".split(" "));

  /** A seek goes back this far before the wanted frame, since in some containers it lands late. */
  private static final double SEEK_MARGIN_SECONDS = 10;

  @Override
  public boolean takes(String key) {
    return EXTENSIONS.contains(Medium.extension(key));
  }

  @Override
  public Optional<RunReport.Skipped> kind() {
    return Optional.of(RunReport.Skipped.VIDEO);
  }

  @Override
  public boolean streams() {
    return true;
  }

  @Override
  public Cursor<Part> parts(Blob content, Decoding decoding) {
    Truncation.requireWhole(content);
    return new VideoParts(content, decoding);
  }

  @Override
  public Optional<Pixels> picture(Blob content, String id, Decoding decoding) {
    Double time = id.isEmpty() ? Double.valueOf(0) : Keys.time(id);
    return time == null
        ? Optional.empty()
        : frameAt(content, time, true, decoding).or(() -> frameAt(content, time, false, decoding));
  }

  /** Returns nothing if there is no such frame, or if a seek has missed it. */
  private static Optional<Pixels> frameAt(
      Blob content, double time, boolean seeking, Decoding decoding) {
    try (Demuxer video = new Demuxer(content);
        FrameReader frames = new FrameReader(video, decoding.maxPixels());
        FrameScaler scaler = new FrameScaler(video, decoding)) {
      if (seeking && time > SEEK_MARGIN_SECONDS) {
        // The first packet may name the encoder, whose faults the decoder then makes up for.
        frames.near(0, 0);
        frames.seek(time - SEEK_MARGIN_SECONDS);
      }
      return Optional.ofNullable(frames.near(time, 0))
          .filter(frame -> !seeking || frames.time() < time + 2 * FrameReader.PRECISION)
          .map(frame -> scaler.scale(frame).framed().pixels());
    }
  }
}
