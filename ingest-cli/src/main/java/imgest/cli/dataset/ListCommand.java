package imgest.cli.dataset;

import imgest.Imgest;
import imgest.api.Cursor;
import imgest.api.Location;
import imgest.api.StoredImage;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "list",
    description = "Prints the key of each row, in order.",
    footer = {"  imgest list --store index", "  imgest list photos/2024 --store index --json"})
public final class ListCommand extends BaseCommand {
  @Parameters(paramLabel = "DIR", arity = "0..1", description = "Only the rows under this folder.")
  private @Nullable Location folder;

  @Option(names = "-n", paramLabel = "N", description = "Only the first N rows.")
  private long most = Long.MAX_VALUE;

  @Mixin private WhereOption where;
  @Mixin private PathOutput paths;
  @Mixin private StoreOptions store;

  @Override
  public Integer call() {
    try (Imgest imgest = store.applyTo(builder()).open();
        Cursor<StoredImage> rows = imgest.list(folder, where.condition)) {
      Iterator<StoredImage> next = rows.iterator();
      for (long left = most; left > 0 && next.hasNext(); left--) {
        StoredImage row = next.next();
        if (!paths.print(row.path(), console())) {
          print("row", Fields.ofRow(row), row.key());
        }
      }
    }
    return ExitCodes.DONE;
  }
}
