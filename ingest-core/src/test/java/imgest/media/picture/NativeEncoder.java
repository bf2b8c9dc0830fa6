package imgest.media.picture;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.ffmpeg.global.swscale;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.IntPointer;

/** Encodes pictures with FFmpeg. */
final class NativeEncoder {
  private NativeEncoder() {}

  /** The mode is 0 for lossy and 1 for lossless. */
  static byte[] webp(BufferedImage image, int mode) {
    int format =
        mode == 1 || image.getColorModel().hasAlpha()
            ? avutil.AV_PIX_FMT_BGRA
            : avutil.AV_PIX_FMT_YUV420P;
    return encode(image, "libwebp", "quality=95:lossless=" + mode, format, ColourCoding.WEBP);
  }

  /** The data does not state its colour coding, which leaves that to the container. */
  static byte[] av1(BufferedImage image, int format, ColourCoding colour) {
    return encode(image, Ffmpeg.AV1, "crf=4:cpu-used=8:still-picture=1", format, colour);
  }

  private static byte[] encode(
      BufferedImage image, String encoder, String options, int format, ColourCoding colour) {
    avutil.av_log_set_level(avutil.AV_LOG_QUIET);
    AVCodec codec = avcodec.avcodec_find_encoder_by_name(encoder);
    AVCodecContext context = avcodec.avcodec_alloc_context3(codec);
    context
        .width(image.getWidth())
        .height(image.getHeight())
        .pix_fmt(format)
        .time_base(avutil.av_make_q(1, 1));
    AVFrame frame = frame(image, format, colour);
    AVPacket packet = avcodec.av_packet_alloc();
    try {
      assertThat(avutil.av_set_options_string(context.priv_data(), options, "=", ":")).isPositive();
      assertThat(avcodec.avcodec_open2(context, codec, (AVDictionary) null)).isZero();
      assertThat(avcodec.avcodec_send_frame(context, frame)).isZero();
      avcodec.avcodec_send_frame(context, null);
      assertThat(avcodec.avcodec_receive_packet(context, packet)).isZero();
      byte[] data = new byte[packet.size()];
      packet.data().get(data);
      return data;
    } finally {
      avcodec.av_packet_free(packet);
      avutil.av_frame_free(frame);
      avcodec.avcodec_free_context(context);
    }
  }

  private static AVFrame frame(BufferedImage image, int format, ColourCoding colour) {
    int width = image.getWidth();
    int height = image.getHeight();
    AVFrame source =
        avutil.av_frame_alloc().width(width).height(height).format(avutil.AV_PIX_FMT_BGRA);
    avutil.av_frame_get_buffer(source, 0);
    for (int y = 0; y < height; y++) {
      new IntPointer(source.data(0))
          .position((long) y * source.linesize(0) / 4)
          .put(image.getRGB(0, y, width, 1, null, 0, width));
    }
    SwsContext converter =
        swscale.sws_getContext(
            width,
            height,
            source.format(),
            width,
            height,
            format,
            swscale.SWS_BILINEAR | swscale.SWS_ACCURATE_RND,
            null,
            null,
            (double[]) null);
    IntPointer matrix = swscale.sws_getCoefficients(colour.matrix());
    swscale.sws_setColorspaceDetails(
        converter, matrix, 1, matrix, colour.fullRange() ? 1 : 0, 0, 1 << 16, 1 << 16);
    AVFrame frame = avutil.av_frame_alloc().width(width).height(height).format(format);
    assertThat(swscale.sws_scale_frame(converter, frame, source)).isNotNegative();
    swscale.sws_freeContext(converter);
    avutil.av_frame_free(source);
    return frame;
  }
}
