package imgest.cluster.ingest;

import imgest.row.Item;
import imgest.row.Schema;
import imgest.source.FoundFiles;
import imgest.source.Source;
import imgest.source.archive.ArchiveSource;
import imgest.source.archive.SidecarColumns;
import imgest.source.table.TableLayout;
import imgest.source.table.TableSource;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a task needs to read tables or archives, as the driver has settled it.
 *
 * @param table null unless the job reads tables
 * @param sidecars null unless it reads archives
 * @param carried the columns that the job's items bring
 */
record Containers(@Nullable TableLayout table, @Nullable SidecarColumns sidecars, Schema carried)
    implements Serializable {
  static Containers of(Source source) {
    return new Containers(
        source instanceof TableSource tables ? tables.layout() : null,
        source instanceof ArchiveSource archives ? archives.columns() : null,
        source.carried());
  }

  boolean arePresent() {
    return table != null || sidecars != null;
  }

  /** Returns a source whose scan gives the items of the archives or table parts among these. */
  Source source(List<Element> elements, IngestExecutor executor) {
    if (table != null) {
      return new TableSource(
          elements.stream().map(Element::tablePart).toList(),
          table,
          executor.options,
          executor.paths,
          executor.storage);
    }
    List<Item> archives =
        elements.stream()
            .filter(element -> element.kind() == Element.Kind.ARCHIVE)
            .map(Element::item)
            .toList();
    return sidecars == null
        ? new FoundFiles(executor.roots, elements.stream().map(Element::item).toList())
        : new ArchiveSource(
            new FoundFiles(executor.roots, archives), executor.options, sidecars, executor.storage);
  }
}
