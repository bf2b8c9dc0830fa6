package imgest.media.picture;

import imgest.media.Pixels;
import imgest.media.picture.BaselineJpeg.Plane;
import java.util.List;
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
import org.bytedeco.javacpp.BytePointer;

/**
 * Decodes a JPEG at a half, a quarter or an eighth of its size, by leaving out the fine
 * coefficients of each block. Unlike skipping pixels, that does not alias.
 */
final class ReducedJpegCodec {
  static final int MAX_HALVINGS = 3;

  /** FFmpeg's names for YCbCr, by how many Y blocks lie across and down a unit. */
  private static final int[][] FORMATS = {
    {avutil.AV_PIX_FMT_YUVJ444P, avutil.AV_PIX_FMT_YUVJ440P},
    {avutil.AV_PIX_FMT_YUVJ422P, avutil.AV_PIX_FMT_YUVJ420P}
  };

  private ReducedJpegCodec() {}

  /**
   * Returns nothing for a file that FFmpeg finds fault with: the full decoder has the last word.
   */
  static Optional<Picture> decode(byte[] file, Header header, int halvings) {
    avutil.av_log_set_level(avutil.AV_LOG_QUIET);
    if (halvings < BaselineJpeg.LEAST_HALVINGS) {
      return byFfmpeg(file, header, halvings);
    }
    JpegStream stream = JpegStream.walk(file, 0);
    return BaselineJpeg.decode(file, stream, halvings)
        .flatMap(planes -> fromPlanes(planes, header, 1 << halvings))
        .or(
            () ->
                byFfmpeg(
                    halvings == MAX_HALVINGS ? stream.withoutDetail(file) : file,
                    header,
                    halvings));
  }

  private static Optional<Picture> fromPlanes(List<Plane> planes, Header header, int scale) {
    AVFrame frame = avutil.av_frame_alloc();
    try {
      frame.width((header.width() - 1) / scale + 1).height((header.height() - 1) / scale + 1);
      frame.format(FORMATS[planes.get(0).across() - 1][planes.get(0).down() - 1]);
      if (avutil.av_frame_get_buffer(frame, 0) < 0) {
        return Optional.empty();
      }
      for (int i = 0; i < planes.size(); i++) {
        Plane plane = planes.get(i);
        int width = (frame.width() - 1) * plane.across() / planes.get(0).across() + 1;
        int height = (frame.height() - 1) * plane.down() / planes.get(0).down() + 1;
        BytePointer rows = frame.data(i);
        long stride = frame.linesize(i);
        for (int y = 0; y < height; y++) {
          rows.position(y * stride).put(plane.samples(), y * plane.stride(), width);
        }
      }
      return toPicture(frame, header, scale);
    } finally {
      avutil.av_frame_free(frame);
    }
  }

  static Optional<Picture> byFfmpeg(byte[] file, Header header, int halvings) {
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
      return toPicture(frame, header, scale);
    } finally {
      avutil.av_frame_free(frame);
      avcodec.av_packet_free(packet);
      avcodec.avcodec_free_context(context);
    }
  }

  private static Optional<Picture> toPicture(AVFrame frame, Header header, int scale) {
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
      BytePointer rows = converted.data(0);
      long stride = converted.linesize(0);
      for (int y = 0; y < height; y++) {
        rows.position(y * stride).get(rgb, y * width * 3, width * 3);
      }
      Pixels pixels = new Pixels(width, height, rgb);
      return Optional.of(
          new Picture(pixels, scale, header.width(), header.height(), header.profile()));
    } finally {
      avutil.av_frame_free(converted);
      swscale.sws_freeContext(converter);
    }
  }
}
