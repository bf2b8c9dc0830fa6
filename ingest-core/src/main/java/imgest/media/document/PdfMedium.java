package imgest.media.document;

import imgest.api.Cursor;
import imgest.api.RunReport;
import imgest.io.AddOn;
import imgest.media.Blob;
import imgest.media.Decoding;
import imgest.media.Medium;
import imgest.media.Part;
import imgest.media.Pixels;
import java.util.Optional;

/** A PDF, with a part for each page. */
public final class PdfMedium implements Medium {
  @Override
  public boolean takes(String key) {
    return Medium.extension(key).equals("pdf");
  }

  @Override
  public Optional<RunReport.Skipped> kind() {
    return Optional.of(RunReport.Skipped.DOCUMENT);
  }

  @Override
  public Cursor<Part> parts(Blob content, Decoding decoding) {
    AddOn.DOCUMENTS.require();
    return PdfFile.pages(content.whole(), "pdf", decoding).all();
  }

  @Override
  public Optional<Pixels> picture(Blob content, String id, Decoding decoding) {
    AddOn.DOCUMENTS.require();
    return PdfFile.pages(content.whole(), "pdf", decoding).picture(id);
  }
}
