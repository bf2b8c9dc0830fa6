package imgest.media.picture;

import imgest.media.Framing;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** A frame of an animation, which FFmpeg draws over all the frames before it. */
record AnimationFrame(Header header, Ffmpeg.Coded frames) implements Codec {
  /** Frames beyond so many pixels in all are not decoded. */
  private static final long MAX_PIXELS = 200_000_000;

  /** Returns the middle frame and the last. One that fades in is still dim soon after its start. */
  static List<Codec> later(Header header, String decoder, byte[] setup, List<byte[]> frames) {
    int count = (int) Math.min(frames.size(), MAX_PIXELS / header.pixels());
    return IntStream.of(count / 2 + 1, count)
        .filter(end -> count > 1)
        .distinct()
        .<Codec>mapToObj(
            end ->
                new AnimationFrame(
                    header,
                    new Ffmpeg.Coded(
                        decoder,
                        setup,
                        frames.subList(0, end),
                        header.width(),
                        header.height(),
                        0)))
        .toList();
  }

  @Override
  public Picture decode(Framing framing, Backdrop backdrop, MemoryBudget.Share memory)
      throws IOException {
    // The decoder may keep a second screen, to restore after a frame.
    long nativeBytes =
        Ffmpeg.nativeBytes(
            frames.packets().stream().mapToLong(packet -> packet.length).max().orElse(0),
            header.width(),
            header.height(),
            8);
    Canvas canvas = new Canvas(header, framing, backdrop, memory, 0, nativeBytes);
    Ffmpeg.decode(frames, ColourCoding.FULL_RANGE, (y, rgba) -> canvas.paint(0, y, rgba));
    return canvas.picture();
  }
}
