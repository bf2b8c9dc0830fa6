package imgest.media.picture;

import imgest.media.Pixels;
import java.util.Optional;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.ffmpeg.global.swscale;
import org.bytedeco.ffmpeg.swscale.SwsContext;

/**
 * Decodes a JPEG at a half, a quarter or an eighth of its size with FFmpeg, which leaves out the
 * fine coefficients of each block. Unlike skipping pixels, that does not alias.
 */
final class ReducedJpegCodec {
  static final int MAX_HALVINGS = 3;

  private ReducedJpegCodec() {}

  /**
   * Returns nothing for a file that FFmpeg finds fault with: the full decoder has the last word.
   */
  static Optional<Picture> decode(byte[] file, Header header, int halvings) {
    avutil.av_log_set_level(avutil.AV_LOG_QUIET);
    AVCodec codec = avcodec.avcodec_find_decoder(avcodec.AV_CODEC_ID_MJPEG);
    AVCodecContext context = avcodec.avcodec_alloc_context3(codec);
    AVPacket packet = avcodec.av_packet_alloc();
    AVFrame frame = avutil.av_frame_alloc();
    try {
      context.lowres(halvings).thread_count(1).err_recognition(avcodec.AV_EF_EXPLODE);
      context.max_pixels(Ffmpeg.paddedPixels(header.width(), header.height()));
      if (avcodec.avcodec_open2(context, codec, (AVDictionary) null) < 0
          || avcodec.av_new_packet(packet, file.length) < 0) {
        return Optional.empty();
      }
      packet.data().put(file);
      int scale = 1 << halvings;
      if (avcodec.avcodec_send_packet(context, packet) < 0
          || avcodec.avcodec_receive_frame(context, frame) < 0
          || frame.width() != (header.width() + scale - 1) / scale
          || frame.height() != (header.height() + scale - 1) / scale) {
        return Optional.empty();
      }
      return toRgb(frame)
          .map(rgb -> new Picture(rgb, scale, header.width(), header.height(), header.profile()));
    } finally {
      avutil.av_frame_free(frame);
      avcodec.av_packet_free(packet);
      avcodec.avcodec_free_context(context);
    }
  }

  private static Optional<Pixels> toRgb(AVFrame frame) {
    int width = frame.width();
    int height = frame.height();
    SwsContext converter = Ffmpeg.converter(frame, avutil.AV_PIX_FMT_RGB24, 1);
    AVFrame converted = avutil.av_frame_alloc();
    try {
      converted.width(width).height(height).format(avutil.AV_PIX_FMT_RGB24);
      if (converter == null || swscale.sws_scale_frame(converter, converted, frame) < 0) {
        return Optional.empty();
      }
      byte[] rgb = new byte[width * height * 3];
      for (int y = 0; y < height; y++) {
        converted
            .data(0)
            .position((long) y * converted.linesize(0))
            .get(rgb, y * width * 3, width * 3);
      }
      return Optional.of(new Pixels(width, height, rgb));
    } finally {
      avutil.av_frame_free(converted);
      swscale.sws_freeContext(converter);
    }
  }
}
