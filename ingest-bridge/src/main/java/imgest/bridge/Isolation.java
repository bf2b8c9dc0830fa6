package imgest.bridge;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads imgest once a process: from the folder in the property {@code imgest.libraries}, or else
 * from the jars that are nested in this class's own.
 */
public final class Isolation {
  private static final String NESTED = "imgest-libraries/";
  private static final String KEEPER = "imgest-libraries";

  private static @Nullable ClassLoader loader;

  private Isolation() {}

  /** Makes an object of one of imgest's classes. */
  public static <T> T open(Class<T> type, String implementation) {
    try {
      return Bridge.adapt(type, loader().loadClass(implementation).getConstructor().newInstance());
    } catch (ReflectiveOperationException | IOException | URISyntaxException e) {
      throw new IllegalStateException(
          "Cannot load imgest's libraries: "
              + e
              + ". Use the jar as it was built, and make room in java.io.tmpdir.",
          e);
    }
  }

  private static synchronized ClassLoader loader() throws IOException, URISyntaxException {
    if (loader == null) {
      String folder = System.getProperty("imgest.libraries");
      loader = folder != null ? shared(folder, () -> Path.of(folder)) : nested();
    }
    return loader;
  }

  private static ClassLoader nested() throws IOException, URISyntaxException {
    File own =
        new File(Isolation.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (ZipFile jar = new ZipFile(own)) {
      List<? extends ZipEntry> entries =
          jar.stream()
              .filter(entry -> entry.getName().matches(NESTED + "[^/\\\\]+\\.jar"))
              .toList();
      long build = entries.stream().mapToLong(ZipEntry::getCrc).sum();
      return shared(Long.toHexString(build), () -> unpack(jar, entries));
    }
  }

  private static Path unpack(ZipFile jar, List<? extends ZipEntry> entries) throws IOException {
    Path folder = Files.createTempDirectory("imgest-libraries-");
    folder.toFile().deleteOnExit();
    for (ZipEntry entry : entries) {
      Path file = folder.resolve(entry.getName().substring(NESTED.length()));
      file.toFile().deleteOnExit();
      try (InputStream in = jar.getInputStream(entry)) {
        Files.copy(in, file);
      }
    }
    return folder;
  }

  private interface Libraries {
    Path folder() throws IOException;
  }

  /**
   * Each job on a cluster has its own copy of this class, but a native library loads only once. So
   * the loader hangs on a thread, where a later job finds it by name.
   */
  @SuppressWarnings("LockOnNonEnclosingClassLiteral")
  private static ClassLoader shared(String build, Libraries libraries) throws IOException {
    String name = KEEPER + "-" + build;
    // The one lock that every copy of this class can reach.
    synchronized (URLClassLoader.class) {
      for (Thread thread : Thread.getAllStackTraces().keySet()) {
        if (thread.getName().equals(name)) {
          return thread.getContextClassLoader();
        }
      }
      List<URL> jars = new ArrayList<>();
      try (DirectoryStream<Path> files = Files.newDirectoryStream(libraries.folder(), "*.jar")) {
        for (Path file : files) {
          jars.add(file.toUri().toURL());
        }
      }
      ClassLoader isolated =
          new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
      Thread keeper = new Thread(Isolation::waitForEver, name);
      keeper.setContextClassLoader(isolated);
      keeper.setDaemon(true);
      keeper.start();
      return isolated;
    }
  }

  private static void waitForEver() {
    while (true) {
      LockSupport.park();
      Thread.interrupted();
    }
  }
}
