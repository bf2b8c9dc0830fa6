package imgest.media.document;

import java.io.IOException;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageTree;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.TextPosition;

/** Takes the text of one page of a PDF, as a single line. */
final class PageText extends PDFTextStripper {
  /** So many characters fit the 1 MiB of Doris's STRING, and are thirty times a full page. */
  private static final int MAX_CHARACTERS = 200_000;

  private static final Pattern BROKEN_WORD =
      Pattern.compile("(?<=\\p{Ll})[-\\u00ad] ?\\R(?=\\p{Ll})");
  private static final Pattern SPACE = Pattern.compile("[\\p{Z}\\p{Cc}\\p{Cs}\\p{Co}\\ufffd]+");

  /** Chinese has no spaces, so these come from the ends of lines and from OCR. */
  private static final Pattern SPACE_IN_CHINESE = Pattern.compile("(?<=\\p{IsHan}) (?=\\p{IsHan})");

  private final PDPage page;
  private final int rotation;

  /** Whether it takes the text that runs another way than the page, and not the rest. */
  private final boolean sideways;

  private boolean leftSomeOut;

  private PageText(PDPage page, boolean sideways) {
    this.page = page;
    this.rotation = page.getRotation();
    this.sideways = sideways;
    // Unsorted, sideways text falls apart into single letters. Sorted, columns would run together.
    setSortByPosition(sideways);
  }

  @Override
  protected void processTextPosition(TextPosition letter) {
    if (sideways == (Math.floorMod((int) letter.getDir() - rotation, 360) != 0)) {
      super.processTextPosition(letter);
    } else {
      leftSomeOut = true;
    }
  }

  /** Takes the page's index, from 0. Returns an empty text for a page that has none. */
  static String of(PDDocument document, int index) throws IOException {
    PageText upright = new PageText(document.getPage(index), false);
    String text = upright.getText(document);
    text += upright.leftSomeOut ? "\n" + new PageText(upright.page, true).getText(document) : "";
    // Fonts map some letters to ligatures, and some Chinese characters to radicals that look the
    // same.
    text = Normalizer.normalize(StringUtils.left(text, MAX_CHARACTERS), Normalizer.Form.NFKC);
    text =
        SPACE
            .matcher(BROKEN_WORD.matcher(StringUtils.left(text, MAX_CHARACTERS)).replaceAll(""))
            .replaceAll(" ");
    return SPACE_IN_CHINESE.matcher(text).replaceAll("").strip();
  }

  /** Walks a tree of the one page, where PDFBox would walk the whole document for each. */
  @Override
  protected void processPages(PDPageTree all) throws IOException {
    super.processPages(new PDPageTree(page.getCOSObject()));
  }

  /** The document's own page shares its fonts with the other pages, and that tree's does not. */
  @Override
  public void processPage(PDPage ofThatTree) throws IOException {
    super.processPage(page);
  }

  @Override
  protected void processOperator(Operator operator, List<COSBase> operands) throws IOException {
    PdfFile.requireWanted();
    super.processOperator(operator, operands);
  }
}
