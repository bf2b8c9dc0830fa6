package imgest.media.document;

import imgest.api.Cursor;
import imgest.api.RunReport;
import imgest.io.AddOn;
import imgest.media.Blob;
import imgest.media.Decoding;
import imgest.media.Medium;
import imgest.media.Part;
import imgest.media.Pixels;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A Word, PowerPoint or OpenDocument file, which LibreOffice turns into a PDF. */
public final class OfficeMedium implements Medium {
  private static final String FORMAT = "office";
  private static final Set<String> EXTENSIONS =
      Set.of("doc", "docx", "docm", "ppt", "pptx", "pptm", "pps", "ppsx", "odt", "odp", "odg");

  /** The file whose page was last shown, since its other pages are mostly asked for next. */
  private SoftReference<Map.Entry<String, byte[]>> lastShown = new SoftReference<>(null);

  @Override
  public boolean takes(String key) {
    return EXTENSIONS.contains(Medium.extension(key));
  }

  @Override
  public Optional<RunReport.Skipped> kind() {
    return Optional.of(RunReport.Skipped.OFFICE);
  }

  @Override
  public Cursor<Part> parts(Blob content, Decoding decoding) {
    AddOn.DOCUMENTS.require();
    return PdfFile.pages(LibreOffice.toPdf(content.whole(), decoding), FORMAT, decoding).all();
  }

  @Override
  public Optional<Pixels> picture(Blob content, String id, Decoding decoding) {
    AddOn.DOCUMENTS.require();
    return PdfFile.pages(shownPdf(content, decoding), FORMAT, decoding).picture(id);
  }

  private synchronized byte[] shownPdf(Blob content, Decoding decoding) {
    String hash = content.sha256();
    Map.Entry<String, byte[]> shown = lastShown.get();
    if (shown == null || !shown.getKey().equals(hash)) {
      shown = Map.entry(hash, LibreOffice.toPdf(content.whole(), decoding));
      lastShown = new SoftReference<>(shown);
    }
    return shown.getValue();
  }
}
