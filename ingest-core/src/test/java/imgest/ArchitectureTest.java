package imgest;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("imgest");

  private static final List<String> TOP_DOWN =
      List.of(
          "imgest.workflow..",
          "imgest.cluster..",
          "imgest.streaming..",
          "imgest",
          "imgest.worker..",
          "imgest.dataset..",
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
          "imgest.media..",
          "imgest.source..",
          "imgest.io..",
          "imgest.row..",
          "imgest.api..",
          "imgest.bridge..");

  @Test
  void importsRunDownTheList() {
    classes().should().resideInAnyPackage(TOP_DOWN.toArray(String[]::new)).check(CORE);
    for (int layer = 1; layer < TOP_DOWN.size(); layer++) {
      noClasses()
          .that()
          .resideInAPackage(TOP_DOWN.get(layer))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(TOP_DOWN.subList(0, layer).toArray(String[]::new))
          .check(CORE);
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
        .check(CORE);
  }

  @ParameterizedTest
  @CsvSource({
    "ai.djl.., imgest.model..",
    "ai.djl.ndarray.., imgest.model.engine",
    "org.apache.lucene.., imgest.store.lucene..",
    "java.sql.., imgest.store.doris..",
    "software.amazon.., imgest.source.s3",
    "org.bytedeco.., imgest.media.picture",
    "org.apache.parquet.., imgest.export"
  })
  void eachLibraryStaysInItsPackage(String library, String owner) {
    noClasses()
        .that()
        .resideOutsideOfPackage(owner)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CORE);
  }
}
