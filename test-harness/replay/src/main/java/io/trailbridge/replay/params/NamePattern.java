package io.trailbridge.replay.params;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.trailbridge.replay.input.QualifiedName;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A table name in a parameter file. It may have wildcards, and parts left out at the front. */
record NamePattern(Part catalog, Part schema, Part table) {
  private static final String PART = "(\"[^\"]+\"|`[^`]+`|[^.\"`'(),]+)";
  private static final Pattern NAME =
      Pattern.compile("(?:(?:" + PART + "\\.)?" + PART + "\\.)?" + PART);
  private static final int MAX_LENGTH = 2048;

  /** One part of a name. Quotes make its letter case count. */
  record Part(String text, Pattern pattern) {
    static Part of(String written) {
      boolean quoted = written.startsWith("\"") || written.startsWith("`");
      String text = quoted ? written.substring(1, written.length() - 1) : written;
      int flags = quoted ? 0 : Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
      String[] pieces = text.split("\\*", -1);
      StringBuilder regex = new StringBuilder(literal(pieces[0]));
      for (int i = 1; i < pieces.length; i++) {
        // Each inner piece is taken where it first fits, so that matching never backtracks far.
        regex.append((i < pieces.length - 1 ? "(?>.*?%s)" : ".*%s").formatted(literal(pieces[i])));
      }
      return new Part(text, Pattern.compile(regex.toString(), flags));
    }

    private static String literal(String piece) {
      return Stream.of(piece.split("\\?", -1)).map(Pattern::quote).collect(joining("."));
    }

    boolean matches(String name) {
      return text.isEmpty() || pattern.matcher(name).matches();
    }

    private boolean hasWildcard() {
      return text.contains("*") || text.contains("?");
    }
  }

  static NamePattern read(Directive directive) {
    String written = directive.next("a table name");
    Matcher name = NAME.matcher(written);
    if (written.length() > MAX_LENGTH || !name.matches()) {
      throw directive.fault("expected a name such as SCHEMA.TABLE but found " + written);
    }
    IntFunction<Part> part = group -> Part.of(requireNonNullElse(name.group(group), ""));
    return new NamePattern(part.apply(1), part.apply(2), part.apply(3));
  }

  /** This name in the given container, unless it names its own. */
  NamePattern within(Part container) {
    return catalog.text().isEmpty() ? new NamePattern(container, schema, table) : this;
  }

  /** A source that names no container matches in any. */
  boolean matches(QualifiedName name) {
    return (name.catalog().isEmpty() || catalog.matches(name.catalog()))
        && schema.matches(name.schema())
        && table.matches(name.table());
  }

  boolean hasWildcard() {
    return catalog.hasWildcard() || schema.hasWildcard() || table.hasWildcard();
  }

  /** This name as a target: each {@code *} stands for the whole of the source's part. */
  QualifiedName targetOf(QualifiedName source) {
    return new QualifiedName(
        catalog.text().replace("*", source.catalog()),
        schema.text().isEmpty() ? source.schema() : schema.text().replace("*", source.schema()),
        table.text().replace("*", source.table()));
  }
}
