package imgest.cli.command;

import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.cli.common.Period;
import imgest.source.FileNames;
import imgest.source.Locations;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** The rules by which every command reads its arguments. */
public final class Parsing {
  private Parsing() {}

  /** Applies them to a command, and to the subcommands that it has by now. */
  public static CommandLine configure(
      CommandLine line, Map<String, String> environment, List<String> arguments) {
    return line
        // A query or a path may start with @ or hold ${...}, and means just that.
        .setExpandAtFiles(false)
        .registerConverter(Period.class, Period::parse)
        .registerConverter(Path.class, Parsing::localPath)
        .registerConverter(Location.class, Parsing::location)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setDefaultValueProvider(new EnvironmentDefaults(environment, arguments));
  }

  private static Path localPath(String text) {
    if (Location.InBucket.isAddress(text)) {
      throw new TypeConversionException("it takes a path of this machine, not a bucket.");
    }
    return FileNames.typed(text);
  }

  private static Location location(String text) {
    try {
      return Locations.typed(text);
    } catch (ImgestException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }
}
