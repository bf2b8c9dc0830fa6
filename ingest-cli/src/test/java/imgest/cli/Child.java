package imgest.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A command line in a process of its own, with a test's environment. */
record Child(Process process, Path out, Path err) {
  /** Options for a JVM that ends before the optimising compiler would pay for itself. */
  static final List<String> SHORT_LIVED = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private static final List<String> JAVA =
      Stream.of(
              List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()),
              SHORT_LIVED,
              List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()))
          .flatMap(List::stream)
          .toList();

  /** The wrapper is a command that runs the rest, such as {@code prlimit}. */
  static Child of(CliTestBase test, List<String> wrapper, Object... arguments) throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(JAVA);
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    return ofCommand(test, command);
  }

  /** Writes a script named imgest, for a shell to find. */
  static Path launcher(CliTestBase test) throws IOException {
    Path script = Files.createDirectories(test.home.resolve("bin")).resolve("imgest");
    Files.writeString(script, "#!/bin/sh\nexec '" + String.join("' '", JAVA) + "' \"$@\"\n");
    script.toFile().setExecutable(true);
    return script;
  }

  static Child ofCommand(CliTestBase test, List<String> command) throws IOException {
    Path out = Files.createTempFile(test.home, "out", "");
    Path err = Files.createTempFile(test.home, "err", "");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    // A child must see the same settings as a command that runs in the test's process.
    builder.environment().keySet().removeIf(name -> name.startsWith("IMGEST_"));
    builder.directory(test.home.toFile()).environment().putAll(test.environment);
    return new Child(builder.start(), out, err);
  }

  static Optional<File> onPath(String... names) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(folder -> Stream.of(names).map(name -> new File(folder, name)))
        .filter(File::canExecute)
        .findFirst();
  }

  /** Returns when it has said this, or has ended. */
  void await(String words) throws IOException, InterruptedException {
    while (process.isAlive() && !Files.readString(err).contains(words)) {
      Thread.sleep(5);
    }
  }

  CliTestBase.Result result() throws IOException, InterruptedException {
    return new CliTestBase.Result(process.waitFor(), Files.readString(out), Files.readString(err));
  }
}
