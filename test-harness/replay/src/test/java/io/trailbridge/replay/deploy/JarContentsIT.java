package io.trailbridge.replay.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.InterfaceMethodRefEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What is in the jar that users put on gg.classpath. */
class JarContentsIT {
  static final Path JAR = Path.of("../../handler/target/trailbridge-handler.jar");

  private static final Path SIGNATURES = Path.of("../../../shared/facts/signatures.tsv");
  private static final String BASE = "oracle/goldengate/datasource/AbstractHandler";
  private static final List<String> entries = new ArrayList<>();
  private static final Set<Integer> classVersions = new TreeSet<>();
  private static final List<ClassModel> ownClasses = new ArrayList<>();

  /** A member of one of Oracle's types, as seen in Oracle's own jars. */
  private record Signature(String owner, String kind, String member, String descriptor) {}

  @BeforeAll
  static void readJar() throws IOException {
    try (ZipFile jar = new ZipFile(JAR.toFile())) {
      for (ZipEntry entry : jar.stream().filter(entry -> !entry.isDirectory()).toList()) {
        entries.add(entry.getName());
        if (entry.getName().endsWith(".class")) {
          ClassModel model = ClassFile.of().parse(jar.getInputStream(entry).readAllBytes());
          classVersions.add(model.majorVersion());
          if (entry.getName().matches("io/trailbridge/(?!shaded/).*")) {
            ownClasses.add(model);
          }
        }
      }
    }
  }

  @Test
  void nothingInItCanClashWithGoldenGatesLibraries() {
    assertThat(entries)
        .contains("io/trailbridge/BigQueryHandler.class")
        .filteredOn(name -> name.endsWith(".class") || name.startsWith("META-INF/services/"))
        .allMatch(name ->
            name.matches(
                "(io/trailbridge/|org/xerial/snappy/|META-INF/services/io\\.trailbridge\\.).*"))
        .noneMatch(name -> name.contains("org/slf4j/") || name.contains("oracle/goldengate/"));
  }

  @Test
  void everyClassLoadsOnJava17() {
    assertThat(classVersions).allMatch(version -> version <= ClassFile.JAVA_17_VERSION);
  }

  @Test
  void everyReferenceToGoldenGateIsAKnownSignature() throws IOException {
    List<Signature> known = signatures();
    Set<String> references = new TreeSet<>();
    Set<String> unknown = new TreeSet<>();
    for (ClassModel model : ownClasses) {
      model
          .constantPool()
          .forEach(entry -> {
            if (entry instanceof ClassEntry type
                && isOracles(type)
                && known.stream().noneMatch(s -> s.owner().equals(type.asInternalName()))) {
              unknown.add(type.asInternalName());
            } else if (entry instanceof MemberRefEntry member && isOracles(member.owner())) {
              String reference =
                  member.owner().asInternalName() + "." + member.name() + member.type();
              references.add(reference);
              if (!isOfEveryEnum(member)
                  && known.stream().noneMatch(signature -> links(member, signature))) {
                unknown.add(reference);
              }
            }
          });
    }

    assertThat(references).hasSizeGreaterThan(20);
    assertThat(unknown).isEmpty();
  }

  @Test
  void theHandlerOverridesOnlyTheCallbacks() throws IOException {
    Set<String> inherited =
        signatures().stream()
            .filter(s -> s.owner().equals(BASE) || s.owner().endsWith("/DataSourceListener"))
            .map(Signature::member)
            .collect(Collectors.toSet());

    assertThat(
            ownClasses.stream()
                .filter(model ->
                    model
                        .thisClass()
                        .asInternalName()
                        .matches(".*/(BigQueryHandler|SettableHandler)"))
                .flatMap(model -> model.methods().stream())
                .filter(method -> !method.flags().has(AccessFlag.PRIVATE))
                .map(method -> method.methodName().stringValue())
                .filter(name -> inherited.contains(name) && !name.equals("<init>")))
        .contains("init", "operationAdded", "reportStatus")
        .isSubsetOf(
            "init",
            "destroy",
            "reportStatus",
            "transactionBegin",
            "transactionCommit",
            "transactionRollback",
            "operationAdded",
            "metaDataChanged",
            "ddlOperation");
  }

  private static boolean isOracles(ClassEntry type) {
    return type.asInternalName().startsWith("oracle/");
  }

  private static boolean isOfEveryEnum(MemberRefEntry member) {
    return Set.of("name", "ordinal", "values", "equals").contains(member.name().stringValue());
  }

  private static boolean links(MemberRefEntry member, Signature signature) {
    return member.owner().asInternalName().equals(signature.owner())
        && member.name().equalsString(signature.member())
        && member.type().equalsString(signature.descriptor())
        && (member instanceof InterfaceMethodRefEntry) == signature.kind().equals("interface");
  }

  private static List<Signature> signatures() throws IOException {
    assumeTrue(Files.exists(SIGNATURES), "The list of Oracle's signatures is not at " + SIGNATURES);
    return Files.readAllLines(SIGNATURES).stream()
        .map(line -> line.split("\t", -1))
        .filter(cells -> !cells[8].equals("removed"))
        .map(cells -> new Signature(cells[0], cells[1], cells[2], cells[3]))
        .toList();
  }
}
