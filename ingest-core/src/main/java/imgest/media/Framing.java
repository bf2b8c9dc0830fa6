package imgest.media;

/** The pixels that an encoder wants: the upright picture, scaled, then cropped. */
public record Framing(Span x, Span y, Filter filter) {

  /** Along one axis: scale the whole picture to {@code scaled}, keep {@code kept} from offset. */
  public record Span(long scaled, long offset, int kept) {
    public static Span whole(int size) {
      return new Span(size, 0, size);
    }

    /** Returns the same part, counted from the other end. */
    public Span mirrored() {
      return new Span(scaled, scaled - offset - kept, kept);
    }
  }

  /** Each is widened by the shrink factor, so none aliases. */
  public enum Filter {
    BILINEAR,
    BICUBIC,
    LANCZOS
  }
}
