package io.trailbridge.replay.input.json;

import static java.util.Objects.requireNonNull;

import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.InputFile;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;

/** The top-level objects of a file, however they are laid out, even inside an array. */
final class JsonRecords implements Cursor<JsonRecords.Located> {
  private static final int MAX_CHARACTERS = 16 << 20;
  private static final int MAX_VALUES = 200_000;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_DIGITS = 1000;
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(MAX_CHARACTERS)
                  .maxNestingDepth(MAX_DEPTH)
                  .maxNumberLength(MAX_DIGITS)
                  .maxTokenCount(-1)
                  .maxDocumentLength(-1)
                  .build())
          .build();

  record Located(Place place, Json.Members members) {}

  /** Where a record starts. The column matters where records are run together on one line. */
  record Place(String file, int line, int column) {
    InputException fault(String cause) {
      return new InputException(toString(), cause);
    }

    @Override
    public String toString() {
      return file + ", line " + line + (column > 1 ? ", column " + column : "");
    }
  }

  private final InputFile file;
  private final JsonParser parser;
  private long characters;
  private int values;

  JsonRecords(InputFile file) {
    this.file = file;
    InputStream in = file.open();
    try {
      this.parser = FACTORY.createParser(ObjectReadContext.empty(), in);
    } catch (JacksonException e) {
      file.close(in);
      throw new InputException(file.name(), "is not a binary trail, JSON or a .sql script", e);
    }
  }

  @Override
  public @Nullable Located next() {
    try {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.START_OBJECT) {
          characters = 0;
          values = 0;
          return new Located(place(parser.currentTokenLocation()), members());
        } else if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
          // A bare null is how a Kafka consumer prints the tombstone that follows a delete.
          throw fault("expected an object that describes an operation");
        }
      }
      return null;
    } catch (JacksonIOException e) {
      throw file.unreadable(requireNonNull(e.getCause()));
    } catch (StreamConstraintsException _) {
      throw tooLarge();
    } catch (UnexpectedEndOfInputException _) {
      throw fault("the file ends inside a record; remove that record or capture the rest");
    } catch (JacksonException e) {
      String cause =
          values == 0
              ? "not a binary trail, a .sql script or valid JSON"
              : "not valid JSON in UTF-8";
      throw fault(cause + ": " + e.getOriginalMessage());
    }
  }

  private Json.Members members() {
    Map<String, Json> members = new LinkedHashMap<>();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      characters += name.length();
      if (members.put(name, value(parser.nextToken())) != null) {
        throw fault("the object has two members named " + name);
      }
    }
    return new Json.Members(members);
  }

  private Json value(JsonToken token) {
    if (++values > MAX_VALUES || characters > MAX_CHARACTERS) {
      throw tooLarge();
    }
    return switch (token) {
      case START_OBJECT -> members();
      case START_ARRAY -> items();
      case VALUE_NULL -> Json.NULL;
      case VALUE_TRUE, VALUE_FALSE -> scalar(Json.Type.BOOLEAN);
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> scalar(Json.Type.NUMBER);
      default -> scalar(Json.Type.STRING);
    };
  }

  private Json items() {
    List<Json> items = new ArrayList<>();
    for (JsonToken token = parser.nextToken();
        token != JsonToken.END_ARRAY;
        token = parser.nextToken()) {
      items.add(value(token));
    }
    return new Json.Items(items);
  }

  private Json scalar(Json.Type type) {
    String text = parser.getString();
    characters += text.length();
    return new Json.Scalar(type, text);
  }

  private InputException tooLarge() {
    return fault(
        "the record is past a limit: %d Mi characters, %d values, %d levels, %d digits in a number"
            .formatted(MAX_CHARACTERS >> 20, MAX_VALUES, MAX_DEPTH, MAX_DIGITS));
  }

  private InputException fault(String cause) {
    return place(parser.currentLocation()).fault(cause);
  }

  private Place place(TokenStreamLocation location) {
    return new Place(file.name(), location.getLineNr(), location.getColumnNr());
  }

  @Override
  public void close() {
    parser.close();
  }
}
