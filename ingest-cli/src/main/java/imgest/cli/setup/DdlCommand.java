package imgest.cli.setup;

import imgest.api.DorisOptions;
import imgest.api.DorisOptions.Dialect;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ColumnOptions;
import imgest.cli.command.ExitCodes;
import imgest.cli.common.Fields;
import imgest.model.Models;
import imgest.store.doris.Ddl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "ddl",
    description = "Prints the CREATE TABLE statement of a Doris store. Contacts no server.",
    footer = {
      "  imgest ddl --dialect apache --dim 768",
      "  imgest ddl --dialect baidu --dim 4096 --table default.photos"
    })
public final class DdlCommand extends BaseCommand {
  @Option(
      names = "--dialect",
      paramLabel = "D",
      description = "apache (4.1.4 and later; the default), apache-4.0 or baidu.")
  private Dialect dialect = Dialect.APACHE;

  @Option(
      names = "--dim",
      paramLabel = "N",
      description = "The width of the vectors. Default: the default model's.")
  private @Nullable Integer dimension;

  @Option(names = "--table", paramLabel = "[DB.]NAME", description = "Default: images.")
  private String table = "images";

  @Option(names = "--buckets", paramLabel = "N", description = "Default: 4.")
  private int buckets = new DorisOptions().buckets();

  @Option(
      names = "--replicas",
      paramLabel = "N",
      description = "At most the number of backends. Default: 1.")
  private int replicas = 1;

  @Mixin private ColumnOptions columns;

  @Override
  public Integer call() {
    int width = dimension == null ? Models.defaultDimension() : dimension;
    if (width < 1 || replicas < 1) {
      throw wrongUsage("--dim and --replicas must be 1 or more.");
    }
    if (!table.matches("[^.]+(\\.[^.]+)?")) {
      throw wrongUsage("Cannot use that --table. Write NAME or DATABASE.NAME.");
    }
    String sql =
        Ddl.createTable(
            table, dialect, width, replicas, new DorisOptions(columns.settings()).buckets(buckets));
    print("sql", Fields.of("sql", sql), (sql + ";").lines().toArray(String[]::new));
    return ExitCodes.DONE;
  }
}
