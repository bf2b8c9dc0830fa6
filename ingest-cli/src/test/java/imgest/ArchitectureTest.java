package imgest;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ArchitectureTest::isMainSource)
          .importPackages("imgest");

  private static final List<String> TOP_DOWN =
      List.of(
          "imgest.cli",
          "imgest.cli.workflow",
          "imgest.cli.platform",
          "imgest.cli.web",
          "imgest.cli.catalog",
          "imgest.cli.setup",
          "imgest.cli.dataset",
          "imgest.cli.ingest",
          "imgest.cli.command",
          "imgest.cli.console",
          "imgest.cli.common",
          "imgest.workflow..",
          "imgest.cluster.ingest",
          "imgest.cluster.sync",
          "imgest.cluster",
          "imgest.streaming..",
          "imgest",
          "imgest.worker..",
          "imgest.dataset..",
          "imgest.transfer..",
          "imgest.run..",
          "imgest.space..",
          "imgest.embed..",
          "imgest.plan..",
          "imgest.settings..",
          "imgest.state..",
          "imgest.catalog..",
          "imgest.export..",
          "imgest.store..",
          "imgest.model..",
          "imgest.source..",
          "imgest.media..",
          "imgest.io..",
          "imgest.row..",
          "imgest.api..",
          "imgest.bridge..");

  /** Leaves out the tests and the test kit, which share the class path. */
  private static boolean isMainSource(Location location) {
    String source = location.asURI().toString().replaceFirst(".*/(imgest/[\\w/-]+).*", "$1.java");
    return Stream.of("ingest-bridge", "ingest-core", "ingest-cli")
        .map(module -> Path.of(System.getProperty("imgest.project"), module, "src/main/java"))
        .anyMatch(sources -> Files.exists(sources.resolve(source)));
  }

  @Test
  void importsRunDownTheList() {
    classes().should().resideInAnyPackage(TOP_DOWN.toArray(String[]::new)).check(PRODUCT);
    for (int layer = 1; layer < TOP_DOWN.size(); layer++) {
      noClasses()
          .that()
          .resideInAPackage(TOP_DOWN.get(layer))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(TOP_DOWN.subList(0, layer).toArray(String[]::new))
          .check(PRODUCT);
    }
  }

  @Test
  void theApiHoldsNoLibraryType() {
    classes()
        .that()
        .resideInAPackage("imgest.api..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("imgest.api..", "java..", "org.jspecify..")
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "ai.djl.., imgest.model..",
    "ai.djl.ndarray.., imgest.model.engine",
    "org.apache.lucene.., imgest.store.lucene..",
    "java.sql.., imgest.[store.doris|source.table]..",
    "software.amazon.., imgest.source.s3",
    "org.bytedeco.., imgest.[media.picture|media.video|model.engine.onednn]",
    "com.sun.jna.., imgest.model.engine.[onednn|x86]",
    "org.apache.pdfbox.., imgest.media.document",
    "org.apache.parquet.., imgest.export"
  })
  void eachLibraryStaysInItsPackage(String library, String owner) {
    noClasses()
        .that()
        .resideOutsideOfPackage(owner)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }
}
