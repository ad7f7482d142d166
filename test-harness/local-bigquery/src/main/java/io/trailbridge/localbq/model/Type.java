package io.trailbridge.localbq.model;

import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.ServiceException;
import java.util.List;

/** A GoogleSQL type. A STRUCT has a member for each field, and an ARRAY one for its element. */
public record Type(Kind kind, List<Member> members) {
  public static final Type INT64 = Kind.INT64.type();
  public static final Type FLOAT64 = Kind.FLOAT64.type();
  public static final Type BOOL = Kind.BOOL.type();
  public static final Type STRING = Kind.STRING.type();
  public static final Type TIMESTAMP = Kind.TIMESTAMP.type();

  /** A field of a STRUCT. An anonymous one has an empty name. */
  public record Member(String name, Type type) {}

  public static Type arrayOf(Type element) {
    if (element.kind == Kind.ARRAY) {
      throw ServiceException.invalidQuery("Cannot construct array with element type " + element);
    }
    return new Type(Kind.ARRAY, List.of(new Member("", element)));
  }

  public Type element() {
    return members.getFirst().type();
  }

  public boolean is(Kind other) {
    return kind == other;
  }

  @Override
  public String toString() {
    return members.isEmpty()
        ? kind.name()
        : members.stream()
            .map(member -> (member.name() + " " + member.type()).strip())
            .collect(joining(", ", kind + "<", ">"));
  }
}
