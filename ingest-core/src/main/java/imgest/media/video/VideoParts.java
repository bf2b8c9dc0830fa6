package imgest.media.video;

import imgest.api.ImgestException;
import imgest.api.settings.Setting;
import imgest.media.Blob;
import imgest.media.Decoding;
import imgest.media.Part;
import imgest.media.picture.Sketch;
import imgest.row.Column;
import imgest.row.Keys;
import imgest.row.Lookahead;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/**
 * The frames of a video that get rows: one in each interval, less those that are flat or repeat the
 * last.
 */
final class VideoParts extends Lookahead<Part> {
  /** The most rows of a video. A longer one gets a wider interval. */
  static final int MAX_FRAMES = 1800;

  private final Blob content;
  private final Decoding decoding;
  private final Demuxer video;
  private final FrameReader frames;
  private final FrameScaler scaler;
  private double duration;
  private int looked;
  private @Nullable Sketch lastKept;

  /** What a video of nothing but flat frames gives. */
  private @Nullable Part flat;

  VideoParts(Blob content, Decoding decoding) {
    this.content = content;
    this.decoding = decoding;
    this.video = new Demuxer(content);
    try {
      this.frames = new FrameReader(video, decoding.maxPixels());
    } catch (ImgestException e) {
      video.close();
      throw e;
    }
    this.scaler = new FrameScaler(video, decoding);
  }

  @Override
  protected @Nullable Part fetch() {
    for (AVFrame frame = nextFrame(); frame != null; frame = nextFrame()) {
      FrameScaler.Scaled scaled = scaler.scale(frame);
      Sketch sketch = new Sketch(scaled.stored());
      if (sketch.isFlat()) {
        flat = flat == null && lastKept == null ? part(scaled) : flat;
      } else if (lastKept == null || !sketch.repeats(lastKept)) {
        lastKept = sketch;
        flat = null;
        return part(scaled);
      }
    }
    if (looked == 0) {
      throw Demuxer.damaged("none of its frames can be decoded");
    }
    if (looked < MAX_FRAMES
        && frames.time() + 2 * decoding.get(Setting.FRAME_EVERY) + 1 < duration) {
      Truncation.requireWrittenEnd(content);
    }
    Part only = flat;
    flat = null;
    return only;
  }

  private @Nullable AVFrame nextFrame() {
    if (looked == MAX_FRAMES) {
      return null;
    }
    AVFrame frame;
    if (looked == 0) {
      duration = video.statedDuration().orElseGet(this::measuredDuration);
      frame = frames.near(0, 0);
    } else {
      // A video that outlasts its stated duration is taken to be half way through.
      double step = (frames.time() <= duration ? duration : 2 * frames.time()) / (MAX_FRAMES - 1);
      double interval = decoding.get(Setting.FRAME_EVERY);
      frame =
          frames.near(
              Math.max(frames.time() + interval, Math.min(looked * step, frames.time() + 2 * step)),
              Math.max(interval, step) / 2);
    }
    looked += frame == null ? 0 : 1;
    return frame;
  }

  /** Reads the times of all packets, for a recording whose header was never completed. */
  private double measuredDuration() {
    try (Demuxer again = new Demuxer(content)) {
      double end = 0;
      for (Packet packet = again.next(); packet != null; packet = again.next()) {
        end = Math.max(end, packet.time());
        packet.free();
      }
      return end;
    }
  }

  private Part part(FrameScaler.Scaled scaled) {
    Part part = scaled.framed().asPart(Keys.frameId(frames.time()));
    return new Part(
        part.id(),
        part.picture(),
        part.columns().with(Column.ITEM_SECONDS, Math.round(1000 * duration) / 1000.0));
  }

  @Override
  public void close() {
    scaler.close();
    frames.close();
    video.close();
  }
}
