package imgest.media.document;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.media.Decoding;
import imgest.media.Framing;
import imgest.media.Pixels;
import imgest.media.picture.DecodedImage;
import imgest.media.picture.Flattener;
import imgest.media.picture.ImageDecoder;
import imgest.media.picture.Orientation;
import java.awt.geom.AffineTransform;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSObject;
import org.apache.pdfbox.filter.MissingImageReaderException;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.graphics.image.PDImage;
import org.apache.pdfbox.rendering.ImageType;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.apache.pdfbox.rendering.PageDrawer;
import org.apache.pdfbox.rendering.PageDrawerParameters;

/** Draws a PDF's pages, no larger than their framing needs. */
final class PagePainter extends PDFRenderer {
  /** A page counts as a picture of 144 dots an inch. */
  private static final int PIXELS_A_POINT = 2;

  /** Small print is drawn more evenly at this many times the wanted size, and then shrunk. */
  private static final int OVERSAMPLING = 2;

  private static final int MAX_SIDE_POINTS = 100_000;
  private static final int MAX_DRAWN_SIDE = 4096;

  private final Decoding decoding;

  PagePainter(PDDocument document, Decoding decoding) {
    super(document);
    this.decoding = decoding;
    setSubsamplingAllowed(true);
  }

  /** Takes the page's index, from 0. */
  DecodedImage paint(int index, String format) throws IOException {
    PDPage page = document.getPage(index);
    requireContent(page.getCOSObject());
    PDRectangle box = page.getCropBox();
    boolean turned = page.getRotation() % 180 != 0;
    float across = turned ? box.getHeight() : box.getWidth();
    float down = turned ? box.getWidth() : box.getHeight();
    if (!(Math.max(across, down) <= MAX_SIDE_POINTS)) {
      throw new ImgestException(
          ErrorCode.IMAGE_TOO_LARGE,
          "its side is over the limit of %s points".formatted(MAX_SIDE_POINTS));
    }
    int width = Math.max(1, Math.round(PIXELS_A_POINT * across));
    int height = Math.max(1, Math.round(PIXELS_A_POINT * down));
    Framing framing = decoding.framing(width, height);
    double needed =
        PIXELS_A_POINT
            * Math.max(
                (double) framing.x().scaled() / width, (double) framing.y().scaled() / height);
    double scale =
        Math.min(
            Math.max(needed, Math.min(PIXELS_A_POINT, OVERSAMPLING * needed)),
            MAX_DRAWN_SIDE / Math.max(1, Math.max(across, down)));
    Pixels drawn = Flattener.onWhite(renderImage(index, (float) scale, ImageType.BGR));
    return new DecodedImage(
        ImageDecoder.framed(drawn, Orientation.UPRIGHT, framing), width, height, format, null);
  }

  /** PDFBox puts an empty page in the place of one that is lost, and passes over lost content. */
  private static void requireContent(COSDictionary page) throws IOException {
    COSBase contents = page.getItem(COSName.CONTENTS);
    List<? extends COSBase> streams =
        page.getDictionaryObject(COSName.CONTENTS) instanceof COSArray several
            ? several.toList()
            : Collections.singletonList(contents);
    if (page.size() <= 1
        || streams.stream()
            .anyMatch(
                stream -> stream instanceof COSObject reference && reference.getObject() == null)) {
      throw new IOException("its content is lost");
    }
  }

  @Override
  protected PageDrawer createPageDrawer(PageDrawerParameters parameters) throws IOException {
    return new PageDrawer(parameters) {
      @Override
      protected void processOperator(Operator operator, List<COSBase> operands) throws IOException {
        PdfFile.requireWanted();
        super.processOperator(operator, operands);
      }

      /** PDFBox would leave a picture that it cannot decode white, and a scan is nothing else. */
      @Override
      public void drawImage(PDImage image) {
        if ((long) image.getWidth() * image.getHeight() > decoding.maxPixels()) {
          throw new ImgestException(
              ErrorCode.IMAGE_TOO_LARGE,
              "it has a picture of %sx%s, which is over the limit (see --max-megapixels)"
                  .formatted(image.getWidth(), image.getHeight()));
        }
        try {
          super.drawImage(image);
        } catch (IOException e) {
          if (e instanceof MissingImageReaderException || coversMostOfThePage()) {
            throw new ImgestException(
                ErrorCode.BAD_IMAGE,
                "its picture cannot be decoded: " + ImgestException.reason(e),
                e);
          }
        }
      }

      /** Skipping pixels breaks up print, so a picture keeps more of them than the page has. */
      @Override
      protected int getSubsampling(PDImage image, AffineTransform placement) {
        return Math.max(1, super.getSubsampling(image, placement) / OVERSAMPLING);
      }

      private boolean coversMostOfThePage() {
        PDRectangle box = getPage().getCropBox();
        double area =
            Math.abs(
                getGraphicsState()
                    .getCurrentTransformationMatrix()
                    .createAffineTransform()
                    .getDeterminant());
        return area > box.getWidth() * box.getHeight() / 2;
      }
    };
  }
}
