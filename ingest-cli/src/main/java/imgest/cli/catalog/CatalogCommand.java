package imgest.cli.catalog;

import picocli.CommandLine.Command;

@Command(
    name = "catalog",
    description = "Saves Doris connections, so that --store can be CATALOG.DATABASE.TABLE.",
    subcommands = {
      CatalogAddCommand.class,
      CatalogTestCommand.class,
      CatalogSyncCommand.class,
      CatalogListCommand.class,
      CatalogShowCommand.class,
      CatalogEditCommand.class,
      CatalogRemoveCommand.class
    },
    footer = {
      "  imgest catalog add prod --query fe1,fe2 --user ingest --password-env PROD_PASSWORD",
      "  imgest run photos --store prod.demo.images"
    })
public final class CatalogCommand {}
