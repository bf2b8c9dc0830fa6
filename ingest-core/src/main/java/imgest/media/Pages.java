package imgest.media;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Setting;
import imgest.row.Column;
import imgest.row.Keys;
import imgest.row.Lookahead;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The pages of an open document. Each of its two ways of reading them closes the document. */
public final class Pages {
  private final int count;
  private final IntFunction<Part> decoder;
  private final Runnable closing;

  private Pages(int count, IntFunction<Part> decoder, Runnable closing) {
    this.count = count;
    this.decoder = decoder;
    this.closing = closing;
  }

  /**
   * Refuses a document that is over the limit.
   *
   * @param decoder takes a page's number, from 1
   */
  public static Pages of(
      int count, Decoding decoding, IntFunction<Part> decoder, Runnable closing) {
    int limit = decoding.get(Setting.MAX_PAGES);
    if (count > limit) {
      closing.run();
      throw new ImgestException(
          ErrorCode.IMAGE_TOO_LARGE,
          "its %s pages are over the limit of %s (see --max-pages)".formatted(count, limit));
    }
    return new Pages(count, decoder, closing);
  }

  public Cursor<Part> all() {
    return new Lookahead<>() {
      private int done;

      @Override
      protected @Nullable Part fetch() {
        return done < count ? page(++done) : null;
      }

      @Override
      public void close() {
        closing.run();
      }
    };
  }

  /** Returns the picture of the page with this id, or of the first if the id is empty. */
  public Optional<Pixels> picture(String id) {
    try {
      return Optional.ofNullable(id.isEmpty() ? Integer.valueOf(1) : Keys.page(id))
          .filter(number -> number >= 1 && number <= count)
          .map(number -> page(number).picture());
    } finally {
      closing.run();
    }
  }

  private Part page(int number) {
    try {
      Part part = decoder.apply(number);
      return new Part(
          part.id(), part.picture(), part.columns().with(Column.ITEM_PAGES, (long) count));
    } catch (ImgestException e) {
      throw count == 1
          ? e
          : new ImgestException(e.code(), "page %s: %s".formatted(number, e.getMessage()), e);
    }
  }
}
