package io.trailbridge.config;

import io.trailbridge.config.MetaColumn.Keyword;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code metaColumnsTemplate}: a list of {@code ${keyword[column].argument}}. */
final class MetaColumnTemplate {
  private static final Pattern ENTRY =
      Pattern.compile("\\G[\\s,]*\\$\\{\\s*(\\w+)(?:\\[([^\\]}]+)])?(?:\\.([^}]+))?\\s*}[\\s,]*");
  private static final Set<Keyword> WITH_ARGUMENT =
      Set.of(Keyword.TOKEN, Keyword.SYS, Keyword.ENV, Keyword.JAVA_PROP, Keyword.STATIC);

  private MetaColumnTemplate() {}

  static List<MetaColumn> parse(String template) {
    List<MetaColumn> columns = new ArrayList<>();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Matcher entry = ENTRY.matcher(template);
    int end = 0;
    while (entry.find()) {
      MetaColumn column = column(entry.group(1), entry.group(2), entry.group(3));
      if (!names.add(column.name())) {
        throw new BadValue(
            "makes two columns called "
                + column.name()
                + ". Rename one, as in ${keyword[other_name]}");
      }
      columns.add(column);
      end = entry.end();
    }
    if (end < template.length()) {
      throw new BadValue(
          "cannot be read from \""
              + template.substring(end)
              + "\" on. Entries look like ${optype}, ${optype[column]} or ${token[column].KEY}");
    }
    return List.copyOf(columns);
  }

  static String spelling(Keyword keyword) {
    return keyword.name().replace("_", "").toLowerCase(Locale.ROOT);
  }

  static boolean takesArgument(Keyword keyword) {
    return WITH_ARGUMENT.contains(keyword);
  }

  private static MetaColumn column(String word, @Nullable String name, @Nullable String argument) {
    Keyword keyword = keyword(word);
    if (takesArgument(keyword) && argument == null) {
      throw new BadValue("needs a name after the keyword, as in ${" + word + ".NAME}");
    }
    if (!takesArgument(keyword) && argument != null) {
      throw new BadValue(
          "has a dot after "
              + word
              + ". To name the column, write ${"
              + word
              + "["
              + argument
              + "]}");
    }
    String detail = argument == null ? "" : argument.strip();
    String usualName = argument == null ? spelling(keyword) : detail.replaceAll("\\W", "_");
    return new MetaColumn(name == null ? usualName : name.strip(), keyword, detail);
  }

  private static Keyword keyword(String word) {
    List<String> spellings = Stream.of(Keyword.values()).map(MetaColumnTemplate::spelling).toList();
    return Stream.of(Keyword.values())
        .filter(keyword -> spelling(keyword).equalsIgnoreCase(word))
        .findFirst()
        .orElseThrow(() ->
            new BadValue(
                "has the unknown keyword " + word + "." + Spelling.suggestion(word, spellings)));
  }
}
