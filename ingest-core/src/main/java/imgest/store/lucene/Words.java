package imgest.store.lucene;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.cjk.CJKBigramFilter;
import org.apache.lucene.analysis.cjk.CJKWidthFilter;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.en.EnglishPossessiveFilter;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;

/**
 * Splits a text into the terms that are indexed, which is part of the stored format. English words
 * lose their endings. Chinese, Japanese and Korean give each character and each pair of them.
 */
public final class Words {
  private static final int CJK =
      CJKBigramFilter.HAN
          | CJKBigramFilter.HIRAGANA
          | CJKBigramFilter.KATAKANA
          | CJKBigramFilter.HANGUL;

  private static final Pattern HYPHENATED = Pattern.compile("\\b(\\p{L}++)-(\\p{L}+)");

  static final Analyzer ANALYZER =
      new Analyzer() {
        @Override
        protected TokenStreamComponents createComponents(String field) {
          Tokenizer words = new StandardTokenizer();
          TokenStream paired =
              new CJKBigramFilter(new LowerCaseFilter(new CJKWidthFilter(words)), CJK, true);
          return new TokenStreamComponents(
              words,
              new PorterStemFilter(new ASCIIFoldingFilter(new EnglishPossessiveFilter(paired))));
        }
      };

  /** A term, and where in the text it is from. */
  public record Word(String term, int start, int end) {}

  private Words() {}

  /** Returns the terms of a query. Words such as "the" count only if it has no others. */
  public static List<String> ofQuery(String typed) {
    // A page's word that is broken at the end of a line is stored without its hyphen.
    String query = HYPHENATED.matcher(typed).replaceAll("$0 $1$2");
    List<Word> all = of(query);
    List<Word> telling =
        all.stream()
            .filter(
                word ->
                    !EnglishAnalyzer.ENGLISH_STOP_WORDS_SET.contains(
                        query.substring(word.start(), word.end()).toLowerCase(Locale.ROOT)))
            .toList();
    return (telling.isEmpty() ? all : telling).stream().map(Word::term).toList();
  }

  public static List<Word> of(String text) {
    List<Word> words = new ArrayList<>();
    try (TokenStream terms = ANALYZER.tokenStream("", text)) {
      CharTermAttribute term = terms.addAttribute(CharTermAttribute.class);
      OffsetAttribute place = terms.addAttribute(OffsetAttribute.class);
      terms.reset();
      while (terms.incrementToken()) {
        words.add(new Word(term.toString(), place.startOffset(), place.endOffset()));
      }
      terms.end();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return words;
  }
}
