package imgest.media.video;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.media.Decoding;
import imgest.media.Framing;
import imgest.media.Pixels;
import imgest.media.picture.DecodedImage;
import imgest.media.picture.ImageDecoder;
import imgest.media.picture.Orientation;
import java.time.LocalDateTime;
import org.bytedeco.ffmpeg.avfilter.AVFilterGraph;
import org.bytedeco.ffmpeg.avfilter.AVFilterInOut;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avfilter;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.BytePointer;
import org.jspecify.annotations.Nullable;

/** Turns decoded frames into small sRGB pictures, with a graph of FFmpeg's filters. */
final class FrameScaler implements AutoCloseable {
  /**
   * FFmpeg shrinks a frame to so many times the wanted size, and leaves the rest to the model's own
   * filter.
   */
  private static final int OVERSAMPLING = 2;

  /**
   * Maps PQ or HLG to ordinary light. It names the colours of BT.2020, which some such files leave
   * out.
   */
  private static final String TONE_MAP =
      ",format=yuv444p16le,setparams=color_primaries=bt2020:colorspace=bt2020nc,zscale=t=linear:npl=100,format=gbrpf32le,"
          + "zscale=p=bt709,tonemap=hable:desat=0,zscale=t=bt709";

  private final Demuxer video;
  private final Decoding decoding;
  private @Nullable AVFilterGraph graph;
  private String filters = "";

  /**
   * A small frame that is not yet upright, nor at its display aspect.
   *
   * @param width of the whole frame as it is shown
   */
  record Scaled(
      Pixels stored,
      Orientation orientation,
      Framing framing,
      int width,
      int height,
      @Nullable LocalDateTime capturedAt) {
    DecodedImage framed() {
      return new DecodedImage(
          ImageDecoder.framed(stored, orientation, framing), width, height, "video", capturedAt);
    }
  }

  FrameScaler(Demuxer video, Decoding decoding) {
    this.video = video;
    this.decoding = decoding;
  }

  Scaled scale(AVFrame frame) {
    Orientation orientation = video.orientation();
    int across = (int) Math.max(1, Math.round(frame.width() * video.pixelAspect(frame)));
    int width = orientation.transposed() ? frame.height() : across;
    int height = orientation.transposed() ? across : frame.height();
    Framing framing = decoding.framing(width, height);
    Framing stored = orientation.asStored(framing);
    Pixels small =
        filtered(
            frame,
            (int) Math.min(frame.width(), OVERSAMPLING * stored.x().scaled()),
            (int) Math.min(frame.height(), OVERSAMPLING * stored.y().scaled()));
    return new Scaled(small, orientation, framing, width, height, video.capturedAt());
  }

  private Pixels filtered(AVFrame frame, int width, int height) {
    AVFilterGraph ready = graphFor(frame, width, height);
    AVFrame result = avutil.av_frame_alloc();
    try {
      check(
          avfilter.av_buffersrc_write_frame(
              avfilter.avfilter_graph_get_filter(ready, "buffer@in"), frame));
      check(
          avfilter.av_buffersink_get_frame(
              avfilter.avfilter_graph_get_filter(ready, "buffersink@out"), result));
      byte[] rgb = new byte[3 * width * height];
      BytePointer rows = result.data(0);
      for (int y = 0; y < height; y++) {
        rows.position((long) y * result.linesize(0)).get(rgb, 3 * width * y, 3 * width);
      }
      return new Pixels(width, height, rgb);
    } finally {
      avutil.av_frame_free(result);
    }
  }

  /** A stream may change its size or its colours on the way, and then needs a new graph. */
  private AVFilterGraph graphFor(AVFrame frame, int width, int height) {
    boolean hdr =
        frame.color_trc() == avutil.AVCOL_TRC_SMPTE2084
            || frame.color_trc() == avutil.AVCOL_TRC_ARIB_STD_B67;
    // The two fields of an interlaced frame are from two moments.
    boolean oneField =
        (frame.flags() & AVFrame.AV_FRAME_FLAG_INTERLACED) != 0 && frame.height() > 1;
    String wanted =
        "buffer@in=video_size=%sx%s:pix_fmt=%s:colorspace=%s:range=%s:time_base=1/1%s,scale=%s:%s:flags=area+accurate_rnd+full_chroma_int%s,format=rgb24,buffersink@out"
            .formatted(
                frame.width(),
                frame.height(),
                frame.format(),
                frame.colorspace(),
                frame.color_range(),
                oneField ? ",field=top" : "",
                width,
                height,
                hdr ? TONE_MAP : "");
    if (graph == null || !wanted.equals(filters)) {
      close();
      graph = avfilter.avfilter_graph_alloc().nb_threads(1);
      check(
          avfilter.avfilter_graph_parse_ptr(
              graph, wanted, (AVFilterInOut) null, (AVFilterInOut) null, null));
      check(avfilter.avfilter_graph_config(graph, null));
      filters = wanted;
    }
    return graph;
  }

  private static void check(int result) {
    if (result < 0) {
      throw new ImgestException(ErrorCode.BAD_IMAGE, "its frames cannot be converted to RGB");
    }
  }

  @Override
  public void close() {
    if (graph != null) {
      avfilter.avfilter_graph_free(graph);
      graph = null;
    }
  }
}
