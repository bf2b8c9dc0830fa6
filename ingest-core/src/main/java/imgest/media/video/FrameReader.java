package imgest.media.video;

import static java.util.Objects.requireNonNullElse;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;
import org.jspecify.annotations.Nullable;

/**
 * Decodes chosen frames of a video, in one pass and with as little work as it can. Packets wait
 * undecoded until a frame needs them, and a keyframe makes those before it needless. On the way to
 * a frame, it skips the frames that no other refers to.
 */
final class FrameReader implements AutoCloseable {
  /** Times that are nearer than this many seconds are the same. Keys give them as exactly. */
  static final double PRECISION = 0.001;

  /** The limit on a frame, which is above 8K. A decoder holds up to 16 of them. */
  private static final long MAX_PIXELS = 40_000_000;

  /** Beyond this, waiting packets are decoded although they may not be needed. */
  private static final long MAX_WAITING_BYTES = 32 << 20;

  /** More bad packets in a row than this are a hole in the file, and no glitch. */
  private static final int MOST_REFUSED = 25;

  private final Demuxer video;
  private final AVCodecContext decoder;
  private final AVFrame frame;
  private final Deque<Packet> waiting = new ArrayDeque<>();

  /** The times of the frames that can still be had, whose packets wait or are in the decoder. */
  private final NavigableSet<Double> reachable = new TreeSet<>();

  private long waitingBytes;
  private int refusedInARow;

  /** A keyframe that has been read, and lies too far ahead to start from yet. */
  private @Nullable Packet ahead;

  /** The time of the keyframe that the waiting packets started from. */
  private double keyTime = Double.NEGATIVE_INFINITY;

  private double time = -2 * PRECISION;

  FrameReader(Demuxer video, long maxPixels) {
    AVCodecParameters parameters = video.parameters();
    long limit = Math.min(maxPixels, MAX_PIXELS);
    if ((long) parameters.width() * parameters.height() > limit) {
      throw new ImgestException(
          ErrorCode.IMAGE_TOO_LARGE,
          "its frames of %sx%s are over the limit of %s megapixels"
              .formatted(parameters.width(), parameters.height(), limit / 1_000_000));
    }
    AVCodec codec = avcodec.avcodec_find_decoder(parameters.codec_id());
    if (codec == null || video.needsDolbyColours()) {
      String name =
          codec == null
              ? avcodec.avcodec_get_name(parameters.codec_id()).getString()
              : "Dolby Vision profile 5";
      throw new ImgestException(
          ErrorCode.BAD_IMAGE, "its video codec (%s) is not supported".formatted(name));
    }
    this.video = video;
    this.decoder = avcodec.avcodec_alloc_context3(codec);
    this.frame = avutil.av_frame_alloc();
    avcodec.avcodec_parameters_to_context(decoder, parameters);
    // The decoder counts its own padding.
    decoder.thread_count(1).max_pixels(2 * limit).pkt_timebase(video.timeBase());
    if (avcodec.avcodec_open2(decoder, codec, (AVDictionary) null) < 0) {
      close();
      throw Demuxer.damaged("its decoder refuses its header");
    }
  }

  /** Returns the time of the last frame, in seconds from the start. */
  double time() {
    return Math.max(0, time);
  }

  /**
   * Returns a keyframe within the slack of the wanted time, or else the frame on show at that time,
   * or the next. It is always later than the last, and holds until the next call. Null is the end.
   */
  @Nullable AVFrame near(double wanted, double slack) {
    boolean more = readAhead(wanted, slack);
    if (reachable.isEmpty() || (!more && reachable.last() < wanted - slack - PRECISION)) {
      return null;
    }
    double target =
        keyTime >= wanted - slack - PRECISION && reachable.contains(keyTime)
            ? keyTime
            : requireNonNullElse(reachable.floor(wanted + PRECISION), reachable.first());
    return decodeUpTo(target, slack) ? frame : null;
  }

  /**
   * Reads until it is clear which frame to take. Returns false if the video has ended before that.
   */
  private boolean readAhead(double wanted, double slack) {
    for (Packet packet = read(); packet != null; packet = read()) {
      if (packet.isKey() && packet.time() > wanted + slack + PRECISION && !reachable.isEmpty()) {
        ahead = packet;
        return true;
      }
      if (packet.isKey() && packet.time() > time + PRECISION) {
        forget();
        keyTime = packet.time();
      }
      hold(packet);
      if (!reachable.isEmpty()
          && (keyTime >= wanted - PRECISION || packet.decodeTime() > wanted + slack)) {
        return true;
      }
      while (waitingBytes > MAX_WAITING_BYTES) {
        send(true);
        while (avcodec.avcodec_receive_frame(decoder, frame) >= 0) {
          reachable.pollFirst();
        }
      }
    }
    return false;
  }

  private boolean decodeUpTo(double target, double slack) {
    for (boolean ended = false; ; ) {
      while (avcodec.avcodec_receive_frame(decoder, frame) >= 0) {
        long stamp = frame.best_effort_timestamp();
        double shown = stamp == avutil.AV_NOPTS_VALUE ? target : video.seconds(stamp);
        if (shown >= target - PRECISION / 2) {
          time = Math.max(0, shown);
          reachable.headSet(time + 2 * PRECISION).clear();
          return true;
        }
      }
      if (ended) {
        return false;
      }
      Optional.ofNullable(waiting.isEmpty() ? read() : null).ifPresent(this::hold);
      ended = waiting.isEmpty();
      if (ended) {
        // The decoder holds frames back until it knows that no other follows.
        avcodec.avcodec_send_packet(decoder, null);
      } else {
        Packet next = waiting.element();
        send(
            next.timed()
                && Math.abs(next.time() - target) > PRECISION
                && next.time() < target + slack);
      }
    }
  }

  private @Nullable Packet read() {
    Packet packet = ahead != null ? ahead : video.next();
    ahead = null;
    return packet;
  }

  private void hold(Packet packet) {
    waiting.add(packet);
    // A packet costs memory even when it is nearly empty.
    waitingBytes += packet.data().size() + 1024;
    if (packet.isShown() && packet.time() >= Math.max(keyTime, time + 2 * PRECISION)) {
      reachable.add(packet.time());
    }
  }

  /** Gives the decoder the first waiting packet. A damaged one is passed over, as players do. */
  private void send(boolean onlyIfReferredTo) {
    Packet packet = waiting.remove();
    waitingBytes -= packet.data().size() + 1024;
    decoder.skip_frame(onlyIfReferredTo ? avcodec.AVDISCARD_NONREF : avcodec.AVDISCARD_DEFAULT);
    if (packet.data().size() > 0) {
      boolean refused =
          avcodec.avcodec_send_packet(decoder, packet.data()) == avutil.AVERROR_INVALIDDATA;
      // A recording may start with frames that lack what they refer to.
      refusedInARow = refused && time >= 0 ? refusedInARow + 1 : 0;
    }
    packet.free();
    if (refusedInARow > MOST_REFUSED) {
      throw Demuxer.damaged("it cannot be decoded at %.0f s".formatted(packet.time()));
    }
  }

  /** Jumps ahead to a keyframe before this time. */
  void seek(double seconds) {
    Optional.ofNullable(read()).ifPresent(Packet::free);
    forget();
    video.seek(seconds);
  }

  private void forget() {
    waiting.forEach(Packet::free);
    waiting.clear();
    waitingBytes = 0;
    reachable.clear();
    avcodec.avcodec_flush_buffers(decoder);
  }

  @Override
  public void close() {
    waiting.forEach(Packet::free);
    waiting.clear();
    Optional.ofNullable(ahead).ifPresent(Packet::free);
    ahead = null;
    avutil.av_frame_free(frame);
    avcodec.avcodec_free_context(decoder);
  }
}
