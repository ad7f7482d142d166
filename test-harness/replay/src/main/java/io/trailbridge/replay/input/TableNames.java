package io.trailbridge.replay.input;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads dotted table names as files and the command line write them. */
public final class TableNames {
  private static final String PART = "(\"[^\"]+\"|[^.\"]+)";
  private static final Pattern NAME =
      Pattern.compile("(?:(?:" + PART + "\\.)?" + PART + "\\.)?" + PART);

  private TableNames() {}

  /** A name of one to three parts, each perhaps in double quotes. */
  public static Optional<QualifiedName> parse(String text) {
    Matcher name = NAME.matcher(text);
    return name.matches()
        ? Optional.of(new QualifiedName(part(name, 1), part(name, 2), part(name, 3)))
        : Optional.empty();
  }

  private static String part(Matcher name, int group) {
    return requireNonNullElse(name.group(group), "").replace("\"", "");
  }
}
