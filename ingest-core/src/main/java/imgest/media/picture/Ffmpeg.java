package imgest.media.picture;

import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParserContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.ffmpeg.global.swscale;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one coded picture with a named FFmpeg decoder. No demuxer is involved, so FFmpeg has no
 * way to open a file or an address: it sees the bytes given, and nothing else.
 */
final class Ffmpeg {
  /** FFmpeg's own AV1 decoder needs a graphics card. */
  static final String AV1 = "libaom-av1";

  /**
   * A coded picture.
   *
   * @param setup what the decoder must know first, or empty
   * @param packets the picture, after any frames that it is drawn over
   * @param width by the container, which the memory was taken for
   * @param halvings how often the decoder halves the picture, to this width and height
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Coded(
      String decoder, byte[] setup, List<byte[]> packets, int width, int height, int halvings) {
    Coded(String decoder, byte[] setup, byte[] data, int width, int height) {
      this(decoder, setup, List.of(data), width, height, 0);
    }

    Coded(String decoder, byte[] data, int width, int height) {
      this(decoder, new byte[0], data, width, height);
    }
  }

  /** Receives a picture's rows from the top. It may change the array, which is then reused. */
  interface Rows {
    void accept(int y, byte[] rgba);
  }

  private Ffmpeg() {}

  /** Decoders round a picture up to whole blocks. */
  static long paddedPixels(int width, int height) {
    return Math.min(Integer.MAX_VALUE, (width + 128L) * (height + 128L));
  }

  /** Estimates the native memory of a decode: the data, the decoder's picture, and that in RGBA. */
  static long nativeBytes(long dataBytes, int width, int height, int decoderBytesPerPixel) {
    return dataBytes + (width + 128L) * (height + 128L) * (decoderBytesPerPixel + 4);
  }

  /** Decodes the picture at its full size. */
  static void decode(Coded coded, @Nullable ColourCoding colour, Rows rows) throws IOException {
    decode(coded, colour, 1, rows);
  }

  /**
   * Decodes the picture, and returns how its colours were read.
   *
   * @param colour as the container states it, or null to go by the coded data
   * @param shrink the side of the squares of pixels that are averaged. It divides both sides.
   */
  static ColourCoding decode(Coded coded, @Nullable ColourCoding colour, int shrink, Rows rows)
      throws IOException {
    avutil.av_log_set_level(avutil.AV_LOG_QUIET);
    AVCodec codec = avcodec.avcodec_find_decoder_by_name(coded.decoder());
    if (codec == null) {
      throw ImageDecoder.unsupported("on this platform, " + coded.decoder());
    }
    AVCodecContext context = avcodec.avcodec_alloc_context3(codec);
    AVPacket packet = avcodec.av_packet_alloc();
    AVFrame frame = avutil.av_frame_alloc();
    try {
      open(context, codec, coded);
      for (int i = 0; i < coded.packets().size(); i++) {
        byte[] data = coded.packets().get(i);
        if (data.length == 0) {
          throw new EOFException();
        }
        if (i > 0) {
          avcodec.avcodec_receive_frame(context, frame);
          avcodec.av_packet_unref(packet);
        }
        check(avcodec.av_new_packet(packet, data.length));
        packet.data().put(data);
        if (coded.decoder().equals(AV1)) {
          requireStatedSize(context, packet);
        }
        check(avcodec.avcodec_send_packet(context, packet));
      }
      // Video decoders hold a picture back until they know that no other follows.
      avcodec.avcodec_send_packet(context, null);
      check(avcodec.avcodec_receive_frame(context, frame));
      if (frame.width() < coded.width() || frame.height() < coded.height()) {
        throw new IOException("it states two different sizes");
      }
      ColourCoding used = colour == null ? ColourCoding.of(frame) : colour;
      toRgba(frame, used, coded, shrink, rows);
      return used;
    } finally {
      avutil.av_frame_free(frame);
      avcodec.av_packet_free(packet);
      avcodec.avcodec_free_context(context);
    }
  }

  private static void open(AVCodecContext context, AVCodec codec, Coded coded) throws IOException {
    context.thread_count(1).err_recognition(avcodec.AV_EF_EXPLODE);
    context.lowres(coded.halvings());
    context.max_pixels(
        paddedPixels(coded.width() << coded.halvings(), coded.height() << coded.halvings()));
    int length = coded.setup().length;
    if (length > 0) {
      // Freed with the context.
      BytePointer setup =
          new BytePointer(avutil.av_mallocz((long) length + avcodec.AV_INPUT_BUFFER_PADDING_SIZE));
      context.extradata(setup.put(coded.setup())).extradata_size(length);
    }
    check(avcodec.avcodec_open2(context, codec, (AVDictionary) null));
  }

  /** libaom allocates for whatever size the data states, before FFmpeg can apply its limit. */
  private static void requireStatedSize(AVCodecContext context, AVPacket packet)
      throws IOException {
    AVCodecParserContext parser = avcodec.av_parser_init(avcodec.AV_CODEC_ID_AV1);
    // Not JavaCPP's allocator, which refuses once the process is a few times the size of its heap.
    IntPointer length = new IntPointer(avutil.av_mallocz(Integer.BYTES));
    try {
      avcodec.av_parser_parse2(
          parser, context, new BytePointer(), length, packet.data(), packet.size(), 0, 0, 0);
      long pixels = (long) parser.width() * parser.height();
      if (pixels <= 0 || pixels > context.max_pixels()) {
        throw new IOException("its pixel data is invalid");
      }
    } finally {
      avutil.av_free(length);
      avcodec.av_parser_close(parser);
    }
  }

  private static void toRgba(AVFrame frame, ColourCoding colour, Coded coded, int shrink, Rows rows)
      throws IOException {
    frame.format(colour.pixelFormat(frame.format()));
    if (shrink > 1) {
      // The decoder's padding would shift the squares.
      frame.width(coded.width()).height(coded.height());
    }
    SwsContext converter = converter(frame, avutil.AV_PIX_FMT_RGBA, shrink);
    AVFrame converted = avutil.av_frame_alloc();
    try {
      if (converter == null) {
        throw new IOException("its pixels cannot be converted to RGB");
      }
      IntPointer matrix = swscale.sws_getCoefficients(colour.matrix());
      int one = 1 << 16;
      swscale.sws_setColorspaceDetails(
          converter, matrix, colour.fullRange() ? 1 : 0, matrix, 1, 0, one, one);
      converted.width(frame.width() / shrink).height(frame.height() / shrink);
      converted.format(avutil.AV_PIX_FMT_RGBA);
      check(swscale.sws_scale_frame(converter, converted, frame));
      BytePointer pixels = converted.data(0);
      long stride = converted.linesize(0);
      byte[] row = new byte[4 * (coded.width() / shrink)];
      for (int y = 0; y < coded.height() / shrink; y++) {
        pixels.position(y * stride).get(row);
        // Unless it scales, FFmpeg takes 8-bit grey to be of full range, whatever it is told.
        if (shrink == 1 && frame.format() == avutil.AV_PIX_FMT_GRAY8 && !colour.fullRange()) {
          Light.expandVideoRange(row);
        }
        rows.accept(y, row);
      }
    } finally {
      avutil.av_frame_free(converted);
      swscale.sws_freeContext(converter);
    }
  }

  /** Returns a converter of the frame to this pixel format, or null if FFmpeg has none. */
  static @Nullable SwsContext converter(AVFrame frame, int format, int shrink) {
    int width = frame.width();
    int height = frame.height();
    int filter = shrink == 1 ? swscale.SWS_BILINEAR : swscale.SWS_AREA;
    int flags = filter | swscale.SWS_FULL_CHR_H_INT | swscale.SWS_ACCURATE_RND;
    return swscale.sws_getContext(
        width,
        height,
        frame.format(),
        width / shrink,
        height / shrink,
        format,
        flags,
        null,
        null,
        (double[]) null);
  }

  private static void check(int result) throws IOException {
    if (result == avutil.AVERROR_ENOMEM()) {
      throw MemoryBudget.exhausted("more memory", null);
    }
    if (result < 0) {
      throw new IOException("its pixel data is invalid");
    }
  }
}
