package imgest.media.video;

import imgest.media.Blob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.ffmpeg.global.swresample;
import org.bytedeco.ffmpeg.swresample.SwrContext;
import org.bytedeco.javacpp.FloatPointer;

/** How loud and how shrill each second of a video is. That tells a dub from a recompressed copy. */
public final class Sound {
  private static final int SAMPLES_A_SECOND = 8000;

  /** Two seconds are alike within this share of the louder, plus {@link #QUIET}, of full scale. */
  private static final double APART = 0.2;

  private static final double QUIET = 0.002;

  /** An encoder pads the start and the end, so this share of the seconds may differ. */
  private static final double ODD_SECONDS = 0.05;

  /** For each whole second, the root mean square of the samples, and of the steps between them. */
  private final List<double[]> seconds = new ArrayList<>();

  private double[] squares = new double[2];
  private int samples;
  private float last;

  private Sound() {}

  /** A video without a sound track is silent. */
  public static Sound of(Blob content) {
    Sound sound = new Sound();
    try (Demuxer video = new Demuxer(content)) {
      if (!video.hasSound()) {
        return sound;
      }
    }
    try (Demuxer track = new Demuxer(content, avutil.AVMEDIA_TYPE_AUDIO)) {
      sound.decode(track);
    }
    return sound;
  }

  private void decode(Demuxer track) {
    AVCodec codec = avcodec.avcodec_find_decoder(track.parameters().codec_id());
    AVCodecContext decoder = avcodec.avcodec_alloc_context3(codec);
    AVFrame frame = avutil.av_frame_alloc();
    SwrContext mixer = swresample.swr_alloc();
    try {
      avcodec.avcodec_parameters_to_context(decoder, track.parameters());
      if (codec == null || avcodec.avcodec_open2(decoder, codec, (AVDictionary) null) < 0) {
        throw Demuxer.damaged("its sound cannot be decoded");
      }
      for (Packet packet = track.next(); packet != null; packet = track.next()) {
        avcodec.avcodec_send_packet(decoder, packet.data());
        packet.free();
        while (avcodec.avcodec_receive_frame(decoder, frame) >= 0) {
          add(mixed(mixer, frame));
        }
      }
    } finally {
      swresample.swr_free(mixer);
      avutil.av_frame_free(frame);
      avcodec.avcodec_free_context(decoder);
    }
  }

  private static float[] mixed(SwrContext mixer, AVFrame frame) {
    AVFrame mono =
        avutil.av_frame_alloc().format(avutil.AV_SAMPLE_FMT_FLT).sample_rate(SAMPLES_A_SECOND);
    try {
      avutil.av_channel_layout_default(mono.ch_layout(), 1);
      if (frame.ch_layout().order() == avutil.AV_CHANNEL_ORDER_UNSPEC) {
        avutil.av_channel_layout_default(frame.ch_layout(), frame.ch_layout().nb_channels());
      }
      if (swresample.swr_convert_frame(mixer, mono, frame) < 0) {
        throw Demuxer.damaged("its sound changes its format");
      }
      float[] values = new float[mono.nb_samples()];
      if (values.length > 0) {
        new FloatPointer(mono.data(0)).get(values);
      }
      return values;
    } finally {
      avutil.av_frame_free(mono);
    }
  }

  private void add(float[] values) {
    for (float value : values) {
      squares[0] += value * value;
      squares[1] += (value - last) * (value - last);
      last = value;
      if (++samples == SAMPLES_A_SECOND) {
        seconds.add(Arrays.stream(squares).map(sum -> Math.sqrt(sum / SAMPLES_A_SECOND)).toArray());
        squares = new double[2];
        samples = 0;
      }
    }
  }

  public boolean isLike(Sound other) {
    int fewer = Math.min(seconds.size(), other.seconds.size());
    int more = Math.max(seconds.size(), other.seconds.size());
    // Padding can make a last whole second in one of them only.
    int compared = fewer > 0 && more == fewer + 1 ? fewer : more;
    return IntStream.range(0, compared)
            .filter(second -> differ(at(second), other.at(second)))
            .count()
        <= ODD_SECONDS * compared;
  }

  private double[] at(int second) {
    return second < seconds.size() ? seconds.get(second) : new double[2];
  }

  private static boolean differ(double[] one, double[] other) {
    return IntStream.range(0, one.length)
        .anyMatch(
            at -> Math.abs(one[at] - other[at]) > APART * Math.max(one[at], other[at]) + QUIET);
  }
}
