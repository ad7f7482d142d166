package io.trailbridge;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which of the handler's packages may use what. */
class ArchitectureTest {
  private static final JavaClasses HANDLER =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.trailbridge");

  private static final Map<String, String> MAY_USE =
      Map.ofEntries(
          Map.entry("config", ""),
          Map.entry("change", ""),
          Map.entry("ddl", "change"),
          Map.entry("goldengate", "change config"),
          Map.entry("value", "change config"),
          Map.entry("bigquery", "change config"),
          Map.entry("schema", "change config value"),
          Map.entry("state", "change config schema bigquery"),
          Map.entry("table", "change config value schema bigquery"),
          Map.entry("journal", "change config value schema state"),
          Map.entry("fold", "change config value schema state journal"),
          Map.entry("stage", "change config value schema bigquery state table fold"),
          Map.entry("pipeline", "change config schema bigquery state table"),
          Map.entry("audit", "change config value schema bigquery state table pipeline"),
          Map.entry(
              "merge",
              "change config value schema bigquery state table pipeline ddl journal fold stage"),
          Map.entry("metrics", "change config state pipeline"),
          Map.entry("admin", "change config schema bigquery state table pipeline journal metrics"));

  @Test
  void eachPackageUsesOnlyThoseListedForIt() {
    classes()
        .should()
        .resideInAnyPackage(packages(Stream.concat(Stream.of(""), MAY_USE.keySet().stream())))
        .check(HANDLER);
    MAY_USE.forEach((name, allowed) -> {
      Set<String> forbidden = new HashSet<>(MAY_USE.keySet());
      forbidden.add("");
      forbidden.removeIf(other ->
          other.equals(name) || (!other.isEmpty() && List.of(allowed.split(" ")).contains(other)));
      noClasses()
          .that()
          .resideInAPackage("io.trailbridge." + name)
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(forbidden.stream()))
          .check(HANDLER);
    });
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.trailbridge.(*)").should().beFreeOfCycles().check(HANDLER);
  }

  @Test
  void onlyTheEdgeKnowsGoldenGate() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.trailbridge", "io.trailbridge.goldengate")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("oracle..")
        .check(HANDLER);
  }

  @Test
  void rowsAreHandledWithoutGooglesClients() {
    noClasses()
        .that()
        .resideInAnyPackage(
            packages(Stream.of("config", "change", "value", "ddl", "schema", "journal", "fold")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("com.google.cloud..", "io.grpc..")
        .check(HANDLER);
  }

  /** The empty name is the root package. */
  private static String[] packages(Stream<String> names) {
    return names
        .map(name -> name.isEmpty() ? "io.trailbridge" : "io.trailbridge." + name)
        .toArray(String[]::new);
  }
}
