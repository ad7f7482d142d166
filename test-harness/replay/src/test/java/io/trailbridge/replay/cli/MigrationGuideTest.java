package io.trailbridge.replay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the guide's commands as they are printed. */
class MigrationGuideTest {
  private static final Path ROOT = Path.of("../..");
  private static final Pattern VARIABLE = Pattern.compile("(?m)^(\\w+)=\"(.*)\"$");
  private static final Pattern WORD = Pattern.compile("'[^']*'|\\S+");

  @TempDir Path folder;

  @Test
  void everyStepSucceeds() throws IOException {
    String guide = Files.readString(ROOT.resolve("docs/migration-guide.md"));
    for (Matcher variable = VARIABLE.matcher(guide); variable.find(); ) {
      guide = guide.replace("$" + variable.group(1), variable.group(2));
    }
    Map<String, String> output = new LinkedHashMap<>();
    for (String line : guide.lines().filter(line -> line.startsWith("./trailbridge ")).toList()) {
      String[] arguments =
          WORD.matcher(line)
              .results()
              .skip(1)
              .map(word -> argument(word.group()))
              .toArray(String[]::new);
      StringWriter out = new StringWriter();
      StringWriter err = new StringWriter();

      assertThat(Main.run(new PrintWriter(out), new PrintWriter(err), arguments))
          .as("%s%n%s%s", line, out, err)
          .isZero();
      output.put(arguments[0], out.toString());
    }

    assertThat(output.keySet())
        .containsExactly("check", "load", "replay", "status", "compare", "query");
    assertThat(output.get("compare")).contains("They agree.");
    assertThat(output.get("query"))
        .containsPattern("Harbour Taxis +30000")
        .doesNotContain("Valley");
  }

  private String argument(String word) {
    if (word.equals("rehearsal")) {
      return folder.toString();
    }
    return word.contains("/") ? ROOT.resolve(word).toString() : word.replace("'", "");
  }
}
