package imgest.media.document;

import static imgest.media.MediaFixtures.at;
import static imgest.media.MediaFixtures.bytes;
import static imgest.media.MediaFixtures.isRed;
import static imgest.media.MediaFixtures.parts;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import imgest.api.RunOptions;
import imgest.media.Part;
import imgest.media.Pixels;
import imgest.row.Column;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.common.PDStream;
import org.apache.pdfbox.pdmodel.encryption.AccessPermission;
import org.apache.pdfbox.pdmodel.encryption.StandardProtectionPolicy;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.pdmodel.font.Standard14Fonts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DocumentsTest {
  private static final RunOptions DEFAULTS = new RunOptions();

  private interface Edit {
    void apply(PDDocument document) throws IOException;
  }

  /** Writes a page for each text. */
  private static byte[] pdf(Edit edit, String... texts) throws IOException {
    try (PDDocument document = new PDDocument()) {
      for (String text : texts) {
        PDPage page = new PDPage(new PDRectangle(200, 100));
        document.addPage(page);
        try (PDPageContentStream content = new PDPageContentStream(document, page)) {
          content.beginText();
          content.setFont(new PDType1Font(Standard14Fonts.FontName.HELVETICA), 10);
          content.newLineAtOffset(10, 80);
          for (String line : text.lines().toList()) {
            content.showText(line);
            content.newLineAtOffset(0, -12);
          }
          content.endText();
        }
      }
      edit.apply(document);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      document.save(bytes);
      return bytes.toByteArray();
    }
  }

  private static Object text(Part page) {
    return page.columns().get(Column.PAGE_TEXT);
  }

  @Test
  void eachPageHasItsNumberItsTextAndItsTurn() throws IOException {
    List<Part> pages =
        parts(
            "a.pdf",
            pdf(
                document -> document.getPage(1).setRotation(90),
                "A quar-\nterly\nreport",
                "",
                "End"),
            DEFAULTS);

    assertThat(pages).extracting(Part::id).containsExactly("page=1", "page=2", "page=3");
    assertThat(pages)
        .extracting(DocumentsTest::text)
        .containsExactly("A quarterly report", null, "End");
    assertThat(pages).extracting(page -> page.picture().width()).containsExactly(400, 200, 400);
    assertThat(pages.get(0).columns().get(Column.ITEM_PAGES)).isEqualTo(3L);
    assertThat(text(parts("chinese.pdf").get(0))).isEqualTo("第一季度报告");
  }

  @Test
  void scansInJbig2AndJpeg2000AreDrawn() throws IOException {
    Pixels ink = parts("jbig2.pdf").get(0).picture();
    Pixels scene = parts("jpeg2000.pdf").get(0).picture();

    assertThat(List.of(at(ink, 0.1, 0.1).getRed(), at(ink, 0.9, 0.9).getRed()))
        .containsExactly(0, 255);
    assertThat(isRed(at(scene, 0.1, 0.1))).isTrue();
    assertThat(at(scene, 0.5, 0.8).getRed()).isEqualTo(120);
  }

  @Test
  void aScanThatCannotBeDecodedFailsItsFile() throws IOException {
    byte[] file =
        new String(bytes("jpeg2000.pdf"), ISO_8859_1).replace("jp2c", "junk").getBytes(ISO_8859_1);

    assertThatThrownBy(() -> parts("a.pdf", file, DEFAULTS))
        .hasMessageContaining("picture cannot be decoded");
  }

  @Test
  void onlyARealPasswordKeepsAFileShut() throws IOException {
    byte[] open =
        pdf(
            document ->
                document.protect(new StandardProtectionPolicy("owner", "", new AccessPermission())),
            "Open");
    byte[] shut =
        pdf(
            document ->
                document.protect(
                    new StandardProtectionPolicy("owner", "user", new AccessPermission())),
            "Shut");

    assertThat(text(parts("a.pdf", open, DEFAULTS).get(0))).isEqualTo("Open");
    assertThatThrownBy(() -> parts("a.pdf", shut, DEFAULTS))
        .hasMessageContaining("needs a password");
  }

  @Test
  void aFileThatIsCutOrOverALimitSaysSo() throws IOException {
    byte[] three = pdf(document -> {}, "a", "b", "c");
    byte[] vast =
        pdf(document -> document.getPage(1).setMediaBox(new PDRectangle(200_000, 100)), "a", "b");

    assertThatThrownBy(() -> parts("a.pdf", Arrays.copyOf(three, three.length / 2), DEFAULTS))
        .hasMessageContaining("cut short");
    assertThatThrownBy(() -> parts("a.pdf", "<html>".getBytes(UTF_8), DEFAULTS))
        .hasMessageContaining("not a PDF");
    assertThatThrownBy(() -> parts("a.pdf", three, new RunOptions().maxPages(2)))
        .hasMessageContainingAll("3 pages", "--max-pages");
    assertThatThrownBy(() -> parts("a.pdf", vast, DEFAULTS))
        .hasMessageContainingAll("page 2", "100000 points");
  }

  @Test
  void anEndlessPageIsGivenUp() throws IOException {
    byte[] strokes = "0 0 200 100 re 100 0 m 0 100 l B\n".repeat(2_000_000).getBytes(UTF_8);
    byte[] file =
        pdf(
            document ->
                document
                    .getPage(0)
                    .setContents(new PDStream(document, new ByteArrayInputStream(strokes))),
            "");

    assertThatThrownBy(
            () -> parts("a.pdf", file, new RunOptions().documentTimeout(Duration.ofSeconds(1))))
        .hasMessageContaining("--document-timeout");
  }

  @Test
  void aTiffGivesEachPage() throws IOException {
    assertThat(parts("pages.tif"))
        .extracting(page -> page.id() + " " + at(page.picture(), 0.5, 0.8).getRed())
        .containsExactly("page=1 0", "page=2 100", "page=3 200");
    byte[] whole = bytes("pages.tif");
    assertThatThrownBy(() -> parts("a.tif", Arrays.copyOf(whole, whole.length * 3 / 4), DEFAULTS))
        .hasMessageContaining("cut short");
  }

  @Test
  void anOfficeFileGivesPagesAndItsLinksAreNotFetched() throws IOException {
    assumeTrue(
        Boolean.getBoolean("imgest.requireOffice") || LibreOffice.find(DEFAULTS).isPresent(),
        "LibreOffice is not installed");
    List<String> requests = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(exchange.getRequestURI().getPath());
          exchange.close();
        });
    server.start();
    try {
      List<Part> pages =
          parts("a.odt", odt("http://127.0.0.1:" + server.getAddress().getPort()), DEFAULTS);

      assertThat(text(pages.get(0))).asString().contains("Minutes of the meeting");
      assertThat(requests).isEmpty();
    } finally {
      server.stop(0);
    }
    assertThatThrownBy(() -> parts("a.docx", "PK\3\4\0\0\1\2".repeat(99).getBytes(UTF_8), DEFAULTS))
        .hasMessageContaining("cannot open it");
    assertThatThrownBy(() -> parts("a.doc", "<html>".getBytes(UTF_8), DEFAULTS))
        .hasMessageContaining("not an office document");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aConversionThatHangsIsEnded(@TempDir Path folder) throws IOException {
    Path program = Files.writeString(folder.resolve("soffice"), "#!/bin/sh\nsleep 600\n");
    assertThat(program.toFile().setExecutable(true)).isTrue();
    RunOptions options =
        new RunOptions().libreOffice(program.toString()).documentTimeout(Duration.ofSeconds(1));

    assertThatThrownBy(() -> parts("a.odt", odt(""), options))
        .hasMessageContaining("converting it took over 1 s");
  }

  /** Writes a text that links to a picture and to a section. */
  private static byte[] odt(String server) throws IOException {
    String names =
        Stream.of("office", "text", "manifest")
                .map(
                    name ->
                        " xmlns:%1$s='urn:oasis:names:tc:opendocument:xmlns:%1$s:1.0'"
                            .formatted(name))
                .collect(Collectors.joining())
            + " xmlns:draw='urn:oasis:names:tc:opendocument:xmlns:drawing:1.0'"
            + " xmlns:svg='urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0'"
            + " xmlns:xlink='http://www.w3.org/1999/xlink'";
    String type = "application/vnd.oasis.opendocument.text";
    String manifest =
        "<manifest:manifest%s><manifest:file-entry manifest:full-path='/'"
            + " manifest:media-type='%s'/><manifest:file-entry manifest:full-path='content.xml'"
            + " manifest:media-type='text/xml'/></manifest:manifest>";
    String content =
        """
        <office:document-content%1$s><office:body><office:text>
        <text:p>Minutes of the meeting<draw:frame svg:width='2cm' svg:height='2cm' text:anchor-type='as-char'>
        <draw:image xlink:href='%2$s/a.png' xlink:type='simple'/></draw:frame></text:p>
        <text:section text:name='s'><text:section-source xlink:href='%2$s/a.odt'/><text:p/></text:section>
        </office:text></office:body></office:document-content>\
        """;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (List<String> member :
          List.of(
              List.of("mimetype", type),
              List.of("META-INF/manifest.xml", manifest.formatted(names, type)),
              List.of("content.xml", content.formatted(names, server)))) {
        zip.putNextEntry(new ZipEntry(member.get(0)));
        zip.write(member.get(1).getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }
}
