package imgest.media.video;

import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.global.avcodec;

/**
 * One coded frame, which its taker must free. Times are seconds from the start of the stream.
 *
 * @param time when it is shown
 * @param decodeTime a time before which no later packet is shown
 * @param timed whether its time is the file's own, and not only a guess from its place
 */
record Packet(AVPacket data, double time, double decodeTime, boolean timed) {
  boolean isKey() {
    return (data.flags() & avcodec.AV_PKT_FLAG_KEY) != 0;
  }

  /** A trimmed video keeps frames that are decoded and not shown. */
  boolean isShown() {
    return (data.flags() & avcodec.AV_PKT_FLAG_DISCARD) == 0;
  }

  void free() {
    avcodec.av_packet_free(data);
  }
}
