package imgest.cli.platform;

import static imgest.io.Jackson.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.Parsing;
import imgest.cluster.sync.SyncSettings;
import imgest.workflow.Manifest;
import imgest.workflow.Operator;
import imgest.workflow.Parameter;
import imgest.workflow.StepArguments;
import imgest.workflow.WorkflowHost;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** {@code imgest spark sync} as a step. Its parameters are that command's options. */
public final class SyncOperator implements Operator {
  private static final String NAME = "iceberg_to_doris";

  private static Stream<String> scriptParameters() {
    return SyncSettings.VARIABLES.keySet().stream()
        .filter(option -> !option.contains("password"))
        .map(option -> option.replace('-', '_'));
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Parameter> parameters() {
    return Stream.concat(
            scriptParameters().map(Parameter::text),
            Stream.of(
                Parameter.number("doris_query_port", port -> {}),
                Parameter.text("store"),
                Parameter.flag("incremental"),
                Parameter.text("state_dir"),
                Parameter.text("master"),
                Parameter.text("conf")))
        .toList();
  }

  @Override
  public Optional<String> follows() {
    return Optional.empty();
  }

  @Override
  public void checkBeforehand(StepArguments arguments, WorkflowHost host) {
    Map<String, String> given = new HashMap<>();
    arguments.values().forEach((name, value) -> given.put(name.replace('_', '-'), value));
    new SyncSettings(given, arguments.number("doris_query_port").orElse(9030), host.environment());
  }

  @Override
  public Result run(
      StepArguments arguments, @Nullable Manifest input, Path output, WorkflowHost host) {
    List<String> words = new ArrayList<>(List.of("spark", "sync", "--json"));
    arguments
        .values()
        .forEach(
            (name, value) -> {
              switch (name) {
                case "incremental" -> words.add("--incremental=" + arguments.flag(name));
                case "conf" ->
                    value
                        .lines()
                        .map(String::strip)
                        .filter(line -> !line.isEmpty())
                        .forEach(line -> words.add("--conf=" + line));
                default -> words.add("--" + name.replace('_', '-') + "=" + value);
              }
            });
    SparkSyncCommand sync = new SparkSyncCommand();
    Parsing.configure(new CommandLine(sync), host.environment(), words)
        .parseArgs(words.stream().skip(2).toArray(String[]::new));
    ProcessBuilder command = sync.submit(words, host.environment());
    Map<String, Object> report = new LinkedHashMap<>();
    int exitCode =
        PlatformLibraries.await(
            command.redirectOutput(ProcessBuilder.Redirect.PIPE), process -> read(process, report));
    if (exitCode != 0) {
      throw new ImgestException(
          exitCode == ExitCodes.WRONG_USAGE ? ErrorCode.INVALID_ARGUMENT : ErrorCode.STEP_FAILED,
          NAME + " failed, as said above.");
    }
    Manifest.write(output, NAME, report, lines -> {});
    return new Result(
        report, "copied %s rows to %s".formatted(report.get("rows"), report.get("target")));
  }

  private static void read(Process process, Map<String, Object> report) {
    try (BufferedReader out = process.inputReader(UTF_8)) {
      for (String line :
          out.lines().filter(text -> text.startsWith("{\"type\":\"sync\"")).toList()) {
        report.putAll(JSON.readValue(line, new TypeReference<Map<String, Object>>() {}));
        report.remove("type");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
