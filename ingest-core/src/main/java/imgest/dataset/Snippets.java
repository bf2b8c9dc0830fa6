package imgest.dataset;

import imgest.store.lucene.Words;
import imgest.store.lucene.Words.Word;
import java.text.BreakIterator;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** Picks the stretch of a text that shows the most of a query's words. */
public final class Snippets {
  private static final int LENGTH = 160;

  /** So many characters come before the first word that matches. */
  private static final int LEAD = 30;

  private final Set<String> terms;

  public Snippets(String query) {
    this.terms = Set.copyOf(Words.ofQuery(query));
  }

  /** Returns one line, with … where the text goes on. */
  String of(String whole) {
    String text = whole.replaceAll("\\s+", " ");
    int first =
        text.length() <= LENGTH
            ? 0
            : bestStart(
                Words.of(text).stream().filter(word -> terms.contains(word.term())).toList());
    int start = Math.max(0, Math.min(first - LEAD, text.length() - LENGTH));
    BreakIterator words = BreakIterator.getWordInstance(Locale.ROOT);
    words.setText(text);
    int from = start == 0 ? 0 : Math.min(first, words.following(start - 1));
    int to = start + LENGTH >= text.length() ? text.length() : words.preceding(start + LENGTH + 1);
    // Chinese, or an address, may have no end of a word within reach.
    to =
        to > start + LENGTH - LEAD || to == text.length()
            ? to
            : text.offsetByCodePoints(start + LENGTH - 1, 1);
    return (from > 0 ? "…" : "")
        + text.substring(from, to).strip()
        + (to < text.length() ? "…" : "");
  }

  /** Returns where the query's words start and end in a snippet, in order and without overlaps. */
  public List<List<Integer>> marks(String snippet) {
    BitSet marked = new BitSet();
    Words.of(snippet).stream()
        .filter(word -> terms.contains(word.term()))
        .forEach(word -> marked.set(word.start(), word.end()));
    return IntStream.iterate(
            marked.nextSetBit(0),
            start -> start >= 0,
            start -> marked.nextSetBit(marked.nextClearBit(start)))
        .mapToObj(start -> List.of(start, marked.nextClearBit(start)))
        .toList();
  }

  /** Says whether a snippet has over half of the query's words. */
  public boolean hasMostWords(String snippet) {
    return 2
            * Words.of(snippet).stream()
                .map(Words.Word::term)
                .filter(terms::contains)
                .distinct()
                .count()
        > terms.size();
  }

  /** Each term counts once, and by its length, since short words are the common ones. */
  private static int bestStart(List<Word> matches) {
    int start = 0;
    int most = 0;
    for (int first = 0; first < matches.size(); first++) {
      Set<String> shown = new HashSet<>();
      int end = matches.get(first).start() + LENGTH - 2 * LEAD;
      for (int next = first; next < matches.size() && matches.get(next).end() <= end; next++) {
        shown.add(matches.get(next).term());
      }
      int weight = shown.stream().mapToInt(String::length).sum();
      if (weight > most) {
        most = weight;
        start = matches.get(first).start();
      }
    }
    return start;
  }
}
