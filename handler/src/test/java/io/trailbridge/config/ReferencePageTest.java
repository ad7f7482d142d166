package io.trailbridge.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.goldengate.SettableHandler;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the setters and docs/configuration.md in step with the declarations. */
class ReferencePageTest {
  private static final Path PAGE = Path.of("../docs/configuration.md");
  private static final Pattern GENERATED =
      Pattern.compile("(?s)(<!-- generated: (\\w+) -->\n).*?(<!-- end -->)");

  @Test
  void everyPropertyUnderTheHandlersPrefixHasASetterThatKeepsItsValue() throws Exception {
    List<String> names =
        Stream.of(
                SettingsReader.SECTIONS.stream()
                    .flatMap(s -> s.settings().stream())
                    .flatMap(s -> s.keys().stream()),
                Unneeded.ALL.stream().flatMap(unneeded -> unneeded.keys().stream()),
                KeyCheck.REFUSED.keySet().stream())
            .flatMap(keys -> keys)
            .filter(key -> key.startsWith(Setting.OWN) && !key.endsWith("*"))
            .map(key -> key.substring(Setting.OWN.length()))
            .toList();
    SettableHandler handler = new SettableHandler() {};
    for (Method method : SettableHandler.class.getDeclaredMethods()) {
      if (method.getName().startsWith("set")) {
        method.invoke(
            handler,
            Character.toLowerCase(method.getName().charAt(3)) + method.getName().substring(4));
      }
    }

    assertThat(handler)
        .extracting("values")
        .isEqualTo(names.stream().collect(Collectors.toMap(name -> name, name -> name)));
  }

  @Test
  void everyMetaColumnKeywordIsDescribed() throws IOException {
    assertThat(Files.readString(PAGE))
        .contains(
            Stream.of(MetaColumn.Keyword.values())
                .map(k ->
                    "`"
                        + MetaColumnTemplate.spelling(k)
                        + (MetaColumnTemplate.takesArgument(k) ? "." : "`"))
                .toList());
  }

  @Test
  void thePageMatchesTheDeclarations() throws IOException {
    String page = Files.readString(PAGE);
    String current =
        GENERATED
            .matcher(page)
            .replaceAll(part -> "$1" + Matcher.quoteReplacement(generate(part.group(2))) + "$3");
    if (Boolean.getBoolean("trailbridge.regenerate")) {
      Files.writeString(PAGE, current);
    }

    assertThat(Files.readString(PAGE))
        .as(
            "To update the page: mvn test -pl handler -am -Dtest=ReferencePageTest"
                + " -Dtrailbridge.regenerate=true")
        .contains(
            "generated: settings", "generated: tables", "generated: unneeded", "generated: refused")
        .isEqualTo(current);
  }

  private static String generate(String part) {
    return switch (part) {
      case "settings" ->
          SettingsReader.SECTIONS.stream()
              .map(section ->
                  "## " + section.title() + "\n\n" + table("`gg.handler.NAME.`", section))
              .collect(joining("\n"));
      case "tables" -> table("Option", TableKeys.SECTION);
      case "unneeded" ->
          "| Property | Why it is not needed |\n|---|---|\n"
              + Unneeded.ALL.stream()
                  .map(u -> row(keys(u.keys()), sentence(u.reason())))
                  .collect(joining());
      case "refused" ->
          "| Property | Why it must be removed |\n|---|---|\n"
              + new TreeMap<>(KeyCheck.REFUSED)
                  .entrySet().stream()
                      .map(refused ->
                          row(keys(List.of(refused.getKey())), sentence(refused.getValue())))
                      .collect(joining());
      case "goldengates" -> keys(KeyCheck.GOLDENGATES) + ".\n";
      default -> throw new AssertionError("The page asks for an unknown part: " + part);
    };
  }

  private static String table(String heading, Section section) {
    return row(heading, "Default", "Meaning")
        + "|---|---|---|\n"
        + section.settings().stream()
            .map(setting ->
                row(
                    "`" + setting.name() + "`",
                    setting.byDefault().matches("none|.*[ '].*")
                        ? setting.byDefault()
                        : "`" + setting.byDefault() + "`",
                    setting.meaning()
                        + (setting.aliases().isEmpty()
                            ? ""
                            : " Also " + keys(setting.aliases()) + ".")))
            .collect(joining());
  }

  private static String keys(List<String> keys) {
    return keys.stream()
        .map(key -> "`" + key.replace(Setting.OWN, "") + "`")
        .collect(joining(", "));
  }

  private static String sentence(String clause) {
    return Character.toUpperCase(clause.charAt(0)) + clause.substring(1);
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
