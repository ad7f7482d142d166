package oracle.goldengate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Compares our declarations with a survey of Oracle's jars, which is kept outside the project. */
class SignaturesTest {
  private static final Path SURVEY = Path.of("../../../shared/facts/signatures.tsv");
  private static final Path CLASSES = Path.of("target/classes");
  private static final Set<String> MODIFIERS = Set.of("abstract", "static", "final");

  private record Row(
      String owner,
      String kind,
      String member,
      String descriptor,
      String subset,
      String declaration) {
    String signature() {
      String modifiers =
          Arrays.stream(declaration.split(" ", -1))
              .filter(MODIFIERS::contains)
              .map(word -> word + " ")
              .collect(Collectors.joining());
      return member.equals("<type>")
          ? (kind.equals("class") ? modifiers : "") + kind + " " + owner
          : modifiers + owner + "." + member + descriptor;
    }
  }

  private List<Row> survey;
  private final List<String> declared = new ArrayList<>();

  @BeforeEach
  void read() throws IOException, ClassNotFoundException {
    assumeTrue(Files.exists(SURVEY), "The survey of Oracle's signatures is not beside the project");
    survey =
        Files.readAllLines(SURVEY).stream()
            .skip(1)
            .map(line -> line.split("\t", -1))
            .map(cells -> new Row(cells[0], cells[1], cells[2], cells[3], cells[8], cells[9]))
            .toList();
    try (Stream<Path> files = Files.walk(CLASSES)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        declare(
            Class.forName(
                CLASSES
                    .relativize(file)
                    .toString()
                    .replace(".class", "")
                    .replace(File.separatorChar, '.')));
      }
    }
  }

  @Test
  void everythingDeclaredExistsInOraclesJars() {
    List<String> unknown = new ArrayList<>(declared);
    unknown.removeAll(signatures(row -> !row.subset().equals("removed")));

    assertThat(unknown).isEmpty();
  }

  @Test
  void theCoreAndEveryFinalMethodOfTheBaseClassAreDeclared() {
    List<String> missing =
        new ArrayList<>(
            signatures(row ->
                row.subset().equals("core")
                    || (row.owner().endsWith("/AbstractHandler")
                        && !row.subset().equals("removed")
                        && row.declaration().startsWith("public final"))));
    missing.removeAll(declared);

    assertThat(missing).isEmpty();
  }

  private List<String> signatures(Predicate<Row> wanted) {
    return survey.stream().filter(wanted).map(Row::signature).toList();
  }

  private void declare(Class<?> type) {
    if (!Modifier.isPublic(type.getModifiers())) {
      return;
    }
    String kind =
        type.isEnum()
            ? "enum"
            : type.isInterface() ? "interface" : modifiers(type.getModifiers()) + "class";
    declared.add(kind + " " + type.getName().replace('.', '/'));
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      declare(
          constructor,
          "<init>"
              + MethodType.methodType(void.class, constructor.getParameterTypes())
                  .descriptorString());
    }
    for (Method method : type.getDeclaredMethods()) {
      declare(
          method,
          method.getName()
              + MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                  .descriptorString());
    }
    for (Field field : type.getDeclaredFields()) {
      declare(field, field.getName() + field.getType().descriptorString());
    }
  }

  private void declare(Member member, String nameAndDescriptor) {
    if (!member.isSynthetic()
        && (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0) {
      declared.add(
          modifiers(member.getModifiers())
              + member.getDeclaringClass().getName().replace('.', '/')
              + "."
              + nameAndDescriptor);
    }
  }

  private static String modifiers(int flags) {
    String words =
        Modifier.toString(flags & (Modifier.ABSTRACT | Modifier.STATIC | Modifier.FINAL));
    return words.isEmpty() ? "" : words + " ";
  }
}
