package imgest.media.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunOptions;
import imgest.api.settings.Setting;
import imgest.media.Decoding;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Has LibreOffice convert a file to PDF, without a window, and with a profile of its own. */
public final class LibreOffice {
  /** What a user does to have office files taken. */
  public static final String REMEDY = "install LibreOffice, or name its soffice with --libreoffice";

  private static final List<String> USUAL_PLACES =
      List.of(
          "/Applications/LibreOffice.app/Contents/MacOS",
          "C:\\Program Files\\LibreOffice\\program");

  /**
   * How zip, Office's older container and RTF start. LibreOffice would print anything else as text
   * or HTML.
   */
  private static final List<String> SIGNATURES = List.of("PK\3\4", "\320\317\21\340", "{\\rtf");

  /**
   * Turns off macros, linked pictures and objects, and the check for updates. Hidden slides are
   * kept, so that each slide has its own number.
   */
  private static final String PROFILE =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <oor:items xmlns:oor="http://openoffice.org/2001/registry">
        <item oor:path="/org.openoffice.Office.Common/Security/Scripting">
          <prop oor:name="DisableMacrosExecution"><value>true</value></prop>
          <prop oor:name="MacroSecurityLevel"><value>3</value></prop>
          <prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
          <prop oor:name="DisableActiveContent"><value>true</value></prop>
        </item>
        <item oor:path="/org.openoffice.Office.Common/Filter/PDF/Export">
          <prop oor:name="ExportHiddenSlides"><value>true</value></prop>
        </item>
        <item oor:path="/org.openoffice.Office.Jobs/Jobs/org.openoffice.Office.Jobs:Job['UpdateCheck']/Arguments">
          <prop oor:name="AutoCheckEnabled"><value>false</value></prop>
        </item>
      </oor:items>
      """;

  private LibreOffice() {}

  /** Returns the program that the options name, or else the installed one, if it can be run. */
  public static Optional<Path> find(RunOptions options) {
    String name = options.settings().find(Setting.LIBREOFFICE).orElse("soffice");
    Stream<File> places =
        new File(name).getParent() != null
            ? Stream.of(new File(name))
            : Stream.concat(
                    Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator)),
                    USUAL_PLACES.stream())
                .filter(folder -> !folder.isEmpty())
                .flatMap(
                    folder -> Stream.of(new File(folder, name), new File(folder, name + ".exe")));
    return places
        .filter(file -> file.isFile() && file.canExecute())
        .findFirst()
        .map(file -> file.toPath().toAbsolutePath());
  }

  /** Returns the PDF. An error gives the bare reason. */
  static byte[] toPdf(byte[] file, Decoding decoding) {
    String start = new String(file, 0, Math.min(file.length, 8), ISO_8859_1);
    if (SIGNATURES.stream().noneMatch(start::startsWith)) {
      throw new ImgestException(
          ErrorCode.BAD_IMAGE,
          file.length == 0
              ? "the file is empty"
              : "its content is not an office document (if Word opens it, save it as .docx)");
    }
    Path program =
        find(decoding.options())
            .orElseThrow(
                () -> new ImgestException(ErrorCode.SOURCE_UNAVAILABLE, "to read it, " + REMEDY));
    Path folder = null;
    try {
      folder = Files.createTempDirectory("imgest-office-");
      return convert(program, file, folder, decoding);
    } catch (IOException e) {
      throw new ImgestException(
          ErrorCode.SOURCE_UNAVAILABLE,
          "LibreOffice cannot be run: " + ImgestException.reason(e),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ImgestException(ErrorCode.INTERRUPTED, "the run was stopped", e);
    } finally {
      FileUtils.deleteQuietly(folder == null ? null : folder.toFile());
    }
  }

  private static byte[] convert(Path program, byte[] file, Path folder, Decoding decoding)
      throws IOException, InterruptedException {
    Path profile = folder.resolve("profile");
    Files.writeString(
        Files.createDirectories(profile.resolve("user")).resolve("registrymodifications.xcu"),
        PROFILE);
    // Without an extension, LibreOffice goes by the content.
    Path input = Files.write(folder.resolve("document"), file);
    ProcessBuilder command =
        new ProcessBuilder(
                program.toString(),
                "-env:UserInstallation=" + profile.toUri(),
                "--headless",
                "--norestore",
                "--convert-to",
                "pdf",
                "--outdir",
                folder.toString(),
                input.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.DISCARD);
    command.environment().putAll(Map.of("HOME", folder.toString(), "TMPDIR", folder.toString()));
    Process process = command.start();
    Duration patience = decoding.get(Setting.DOCUMENT_TIMEOUT);
    try {
      if (!process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)) {
        throw PdfFile.tooSlow("converting it", patience);
      }
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    Path pdf = folder.resolve("document.pdf");
    if (process.exitValue() != 0) {
      // It may have been killed, or be badly installed, so the file is tried again.
      throw new IOException("it ended with exit code " + process.exitValue());
    }
    if (Files.notExists(pdf)) {
      throw new ImgestException(
          ErrorCode.BAD_IMAGE,
          "LibreOffice cannot open it: it is damaged or has a password, or LibreOffice lacks Writer"
              + " or Impress");
    }
    return Files.readAllBytes(pdf);
  }
}
