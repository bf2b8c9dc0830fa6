package imgest.media.video;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.media.Blob;
import imgest.media.CaptureTime;
import imgest.media.picture.Orientation;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avcodec.AVPacketSideData;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVInputFormat;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVDictionaryEntry;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerPointer;
import org.jspecify.annotations.Nullable;

/**
 * A video's container, from which it reads the packets of the main video stream. Errors give the
 * bare reason.
 */
final class Demuxer implements AutoCloseable {
  /** No other demuxer runs. Those of playlists would open other files and addresses. */
  private static final String DEMUXERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,rm";

  /** The tags that may give the capture time, best first. Only Apple's is in local time. */
  private static final List<String> TIME_TAGS =
      List.of("com.apple.quicktime.creationdate", "creation_time", "date");

  /** A clock that was never set gives this year, or an earlier one. */
  private static final int UNSET_YEAR = 1970;

  private static final int LONGEST_GAP_SECONDS = 60;

  private final BlobIo io;
  private final AVFormatContext container;
  private final AVStream stream;
  private final double tick;
  private final long start;
  private long lastStamp = avutil.AV_NOPTS_VALUE;
  private long shift;
  private boolean closed;

  Demuxer(Blob content) {
    this(content, avutil.AVMEDIA_TYPE_VIDEO);
  }

  /** Reads the main stream of another type instead. */
  Demuxer(Blob content, int type) {
    avutil.av_log_set_level(avutil.AV_LOG_QUIET);
    this.io = new BlobIo(content);
    this.container = avformat.avformat_alloc_context().pb(io.context);
    try {
      open(content.size());
      this.stream = mainStream(type);
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
    this.tick = avutil.av_q2d(stream.time_base());
    this.start = stream.start_time() == avutil.AV_NOPTS_VALUE ? 0 : stream.start_time();
  }

  private void open(long size) {
    avutil.av_opt_set(container, "format_whitelist", DEMUXERS, 0);
    avutil.av_opt_set(container, "protocol_whitelist", "none", 0);
    int opened =
        avformat.avformat_open_input(container, "", (AVInputFormat) null, (AVDictionary) null);
    io.requireUnbroken();
    if (opened < 0) {
      throw new ImgestException(
          ErrorCode.BAD_IMAGE,
          size == 0
              ? "the file is empty"
              : "its content is not a video of a supported kind, or its header is damaged");
    }
    avformat.avformat_find_stream_info(container, (PointerPointer<?>) null);
    io.requireUnbroken();
  }

  /**
   * Takes the video stream with the most frames. A motion photo has a second, with a few large
   * ones.
   */
  private AVStream mainStream(int type) {
    List<AVStream> all =
        IntStream.range(0, container.nb_streams()).mapToObj(container::streams).toList();
    AVStream main =
        all.stream()
            .filter(each -> each.codecpar().codec_type() == type)
            .filter(each -> (each.disposition() & avformat.AV_DISPOSITION_ATTACHED_PIC) == 0)
            .max(Comparator.comparingLong(AVStream::nb_frames))
            .orElseThrow(
                () ->
                    new ImgestException(
                        ErrorCode.BAD_IMAGE, "it has no video, only sound or cover art"));
    all.stream()
        .filter(each -> each.index() != main.index())
        .forEach(each -> each.discard(avcodec.AVDISCARD_ALL));
    return main;
  }

  boolean hasSound() {
    return IntStream.range(0, container.nb_streams())
        .anyMatch(
            index -> container.streams(index).codecpar().codec_type() == avutil.AVMEDIA_TYPE_AUDIO);
  }

  static ImgestException damaged(String reason) {
    return new ImgestException(ErrorCode.BAD_IMAGE, "damaged video: " + reason);
  }

  AVCodecParameters parameters() {
    return stream.codecpar();
  }

  AVRational timeBase() {
    return stream.time_base();
  }

  /** Returns how many times as wide as high a frame's pixels are shown. */
  double pixelAspect(AVFrame frame) {
    double aspect = avutil.av_q2d(avformat.av_guess_sample_aspect_ratio(container, stream, frame));
    return aspect > 0.1 && aspect < 10 ? aspect : 1;
  }

  /** Reads the display matrix, which can mirror as well as turn. */
  Orientation orientation() {
    return sideData(avcodec.AV_PKT_DATA_DISPLAYMATRIX)
        .map(IntPointer::new)
        .map(
            matrix ->
                Math.abs((long) matrix.get(0)) >= Math.abs((long) matrix.get(1))
                    ? new Orientation(matrix.get(0) < 0, matrix.get(4) < 0, false)
                    : new Orientation(matrix.get(1) < 0, matrix.get(3) < 0, true))
        .orElse(Orientation.UPRIGHT);
  }

  /**
   * Says whether it is Dolby Vision of profile 5, which ordinary decoders show green and purple.
   */
  boolean needsDolbyColours() {
    return sideData(avcodec.AV_PKT_DATA_DOVI_CONF).filter(record -> record.get(2) == 5).isPresent();
  }

  private Optional<BytePointer> sideData(int type) {
    return Optional.ofNullable(
            avcodec.av_packet_side_data_get(
                parameters().coded_side_data(), parameters().nb_coded_side_data(), type))
        .map(AVPacketSideData::data);
  }

  @Nullable LocalDateTime capturedAt() {
    for (String tag : TIME_TAGS) {
      AVDictionaryEntry entry = avutil.av_dict_get(container.metadata(), tag, null, 0);
      LocalDateTime time = entry == null ? null : CaptureTime.parse(entry.value().getString());
      if (time != null && time.getYear() > UNSET_YEAR) {
        return time;
      }
    }
    return null;
  }

  /** Returns the seconds that the file gives for the stream, or else for all its streams. */
  Optional<Double> statedDuration() {
    double seconds =
        stream.duration() > 0
            ? stream.duration() * tick
            : (double) container.duration() / avutil.AV_TIME_BASE
                - (isMatroska() ? start * tick : 0);
    return Optional.of(seconds)
        .filter(
            stated ->
                stated > 0
                    && !mayJump()
                    && container.duration_estimation_method()
                        != avformat.AVFMT_DURATION_FROM_BITRATE);
  }

  /** Matroska's duration counts from zero, wherever its first frame is. */
  private boolean isMatroska() {
    return container.iformat().name().getString().startsWith("matroska");
  }

  /** MPEG's streams may be joined, so their first and last times say nothing of their length. */
  private boolean mayJump() {
    return (container.iformat().flags() & avformat.AVFMT_TS_DISCONT) != 0;
  }

  double seconds(long stamp) {
    return (stamp - start) * tick;
  }

  /** Returns the next packet, or null at the end. */
  @Nullable Packet next() {
    AVPacket packet = avcodec.av_packet_alloc();
    int result = avformat.av_read_frame(container, packet);
    while (result >= 0 && packet.stream_index() != stream.index()) {
      avcodec.av_packet_unref(packet);
      result = avformat.av_read_frame(container, packet);
    }
    if (result >= 0) {
      return timed(packet);
    }
    avcodec.av_packet_free(packet);
    io.requireUnbroken();
    if (result != avutil.AVERROR_EOF && avformat.avio_feof(io.context) == 0) {
      throw damaged(
          "it cannot be read past %.0f s"
              .formatted(lastStamp == avutil.AV_NOPTS_VALUE ? 0 : seconds(lastStamp)));
    }
    return null;
  }

  /** Where recordings were joined, the clock jumps. The times are made to go on instead. */
  private Packet timed(AVPacket packet) {
    boolean hasTime = packet.pts() != avutil.AV_NOPTS_VALUE;
    boolean hasOrder = packet.dts() != avutil.AV_NOPTS_VALUE;
    boolean first = lastStamp == avutil.AV_NOPTS_VALUE;
    if (hasOrder) {
      double step = (packet.dts() + shift - lastStamp) * tick;
      if (!first && (step < -1 || (step > LONGEST_GAP_SECONDS && mayJump()))) {
        shift = lastStamp - packet.dts() + Math.max(1, packet.duration());
      }
      lastStamp = packet.dts() + shift;
      packet.dts(lastStamp);
    }
    if (hasTime) {
      packet.pts(packet.pts() + shift);
    }
    double decodeTime = lastStamp == avutil.AV_NOPTS_VALUE ? 0 : seconds(lastStamp);
    return new Packet(packet, hasTime ? seconds(packet.pts()) : decodeTime, decodeTime, hasTime);
  }

  /** Goes to a keyframe before this time, as nearly as the container can. */
  void seek(double seconds) {
    avformat.av_seek_frame(
        container, stream.index(), start + (long) (seconds / tick), avformat.AVSEEK_FLAG_BACKWARD);
    lastStamp = avutil.AV_NOPTS_VALUE;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      // An open that failed has freed the container.
      if (!container.isNull()) {
        avformat.avformat_close_input(container);
      }
      io.close();
    }
  }
}
