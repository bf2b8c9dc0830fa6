package imgest.media.picture;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.media.Framing;
import imgest.media.Framing.Filter;
import imgest.media.Framing.Span;
import imgest.media.Pixels;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** That the bytes are Pillow's is shown by the checkpoints' expected vectors. */
class ResamplerTest {
  private static Pixels resize(int width, int height, byte[] rgb, Span x, Span y, Filter filter) {
    return Resampler.resize(
        new Picture(new Pixels(width, height, rgb), 1, width, height, new byte[0]),
        new Framing(x, y, filter));
  }

  @Property(seed = "1", tries = 200)
  void aCropIsThatPartOfTheWhole(
      @ForAll @IntRange(min = 1, max = 90) int width,
      @ForAll @IntRange(min = 1, max = 90) int height,
      @ForAll @IntRange(min = 0, max = 20) int offset,
      @ForAll Filter filter) {
    byte[] rgb = new byte[width * height * 3];
    new Random(width).nextBytes(rgb);
    Pixels whole = resize(width, height, rgb, Span.whole(30), Span.whole(25), filter);
    Pixels part =
        resize(width, height, rgb, new Span(30, offset, 10), new Span(25, offset, 5), filter);
    for (int y = 0; y < 5; y++) {
      int start = 3 * ((offset + y) * 30 + offset);
      assertThat(Arrays.copyOfRange(part.rgb(), 30 * y, 30 * y + 30))
          .isEqualTo(Arrays.copyOfRange(whole.rgb(), start, start + 30));
    }
  }

  @Property(seed = "2", tries = 100)
  void aFlatColourStaysFlatHoweverThinThePicture(
      @ForAll @IntRange(min = 1, max = 20_000) int height,
      @ForAll byte value,
      @ForAll Filter filter) {
    byte[] rgb = new byte[height * 3];
    Arrays.fill(rgb, value);
    long scaled = 224L * height;
    assertThat(resize(1, height, rgb, Span.whole(8), new Span(scaled, scaled / 2, 8), filter).rgb())
        .containsOnly(value);
    assertThat(resize(1, height, rgb, Span.whole(8), Span.whole(8), filter).rgb())
        .containsOnly(value);
  }
}
