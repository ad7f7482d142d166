package io.trailbridge.localbq.write;

import com.google.cloud.bigquery.storage.v1.AnnotationsProto;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldOptions;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Casts;
import io.trailbridge.localbq.model.Decimals;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Temporals;
import io.trailbridge.localbq.translate.Layout;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one writer's descriptor into the fields of one table or RECORD. */
final class RowDecoder {
  @FunctionalInterface
  private interface Reader {
    Object read(CodedInputStream in) throws IOException;
  }

  private record Binding(Field field, int position, int wireType, Reader reader) {}

  private final Map<Integer, Binding> byNumber = new HashMap<>();

  RowDecoder(Descriptor descriptor, List<Field> fields) {
    Set<Integer> taken = new HashSet<>();
    for (FieldDescriptor source : descriptor.getFields()) {
      int position = Field.indexOf(fields, column(source));
      if (position < 0 || !taken.add(position)) {
        throw ServiceException.invalid(
            "The proto field " + source.getName() + " has no column of its own");
      }
      Field field = fields.get(position);
      if (source.isRepeated() || field.kind() == Kind.ARRAY) {
        throw ServiceException.unsupported("appending to repeated fields such as " + field.name());
      }
      byNumber.put(
          source.getNumber(),
          new Binding(field, position, source.getLiteType().getWireType(), reader(source, field)));
    }
  }

  /** Builds a descriptor, which must be self-contained and follow proto2's rules. */
  static Descriptor build(DescriptorProto proto) {
    try {
      FileDescriptorProto file = FileDescriptorProto.newBuilder().addMessageType(proto).build();
      return Descriptors.FileDescriptor.buildFrom(file, new Descriptors.FileDescriptor[0])
          .getMessageTypes()
          .getFirst();
    } catch (Descriptors.DescriptorValidationException e) {
      throw ServiceException.invalid("Invalid proto schema: " + e.getMessage());
    }
  }

  /** The column that a field is for. The server parses the option that names it as unknown. */
  static String column(FieldDescriptor field) {
    FieldOptions options = field.toProto().getOptions();
    List<ByteString> names =
        options
            .getUnknownFields()
            .getField(AnnotationsProto.COLUMN_NAME_FIELD_NUMBER)
            .getLengthDelimitedList();
    return names.isEmpty() ? field.getName() : names.getLast().toStringUtf8();
  }

  /** Overwrites a row's starting values with those that the message has. */
  @Nullable Object[] decode(CodedInputStream in, @Nullable Object[] row) throws IOException {
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      Binding binding = byNumber.get(WireFormat.getTagFieldNumber(tag));
      if (binding == null || binding.wireType != WireFormat.getTagWireType(tag)) {
        throw new IOException(
            "The row has a field, number "
                + WireFormat.getTagFieldNumber(tag)
                + ", that does not match the descriptor");
      }
      try {
        row[binding.position] = binding.reader.read(in);
      } catch (ServiceException | DateTimeException | IllegalArgumentException e) {
        throw ServiceException.invalid("Field " + binding.field.name() + ": " + e.getMessage());
      }
    }
    return row;
  }

  private static Reader reader(FieldDescriptor source, Field field) {
    Kind kind = field.kind();
    Reader reader =
        switch (source.getType()) {
          case BOOL -> kind == Kind.BOOL ? CodedInputStream::readBool : null;
          case INT32 -> fromInteger(kind, in -> (long) in.readInt32());
          case UINT32 -> fromInteger(kind, in -> Integer.toUnsignedLong(in.readUInt32()));
          case INT64 -> fromInteger(kind, CodedInputStream::readInt64);
          case UINT64 -> kind == Kind.BOOL ? CodedInputStream::readBool : null;
          case FLOAT -> fromReal(kind, in -> (double) in.readFloat());
          case DOUBLE -> fromReal(kind, CodedInputStream::readDouble);
          case BYTES ->
              kind.isDecimal()
                  ? in -> decimal(in.readByteArray(), kind)
                  : kind == Kind.BYTES ? CodedInputStream::readByteArray : null;
          case STRING ->
              EnumSet.of(Kind.BOOL, Kind.INT64, Kind.FLOAT64, Kind.TIMESTAMP, Kind.STRUCT)
                      .contains(kind)
                  ? null
                  : in -> Casts.parse(kind, in.readStringRequireUtf8());
          case MESSAGE ->
              kind == Kind.STRUCT
                  ? nested(new RowDecoder(source.getMessageType(), field.fields()), field)
                  : null;
          default -> null;
        };
    if (reader == null) {
      throw ServiceException.invalid(
          "The proto field mismatched with BigQuery field at %s, the proto field type %s, BigQuery field type %s"
              .formatted(source.getFullName(), source.getType(), kind.restName()));
    }
    return reader;
  }

  private static Reader nested(RowDecoder decoder, Field record) {
    return in -> decoder.decode(in.readBytes().newCodedInput(), new Object[record.fields().size()]);
  }

  private static @Nullable Reader fromInteger(Kind kind, Reader integer) {
    return switch (kind) {
      case INT64 -> integer;
      case BOOL, NUMERIC, BIGNUMERIC -> in -> Casts.cast(integer.read(in), kind);
      case DATE -> in -> Temporals.checked(LocalDate.ofEpochDay((Long) integer.read(in)));
      case TIMESTAMP -> in -> Temporals.instant((Long) integer.read(in));
      case TIME -> in -> time((Long) integer.read(in));
      case DATETIME -> in -> dateTime((Long) integer.read(in));
      default -> null;
    };
  }

  private static @Nullable Reader fromReal(Kind kind, Reader real) {
    return kind.isNumber() && kind != Kind.INT64 ? in -> Casts.cast(real.read(in), kind) : null;
  }

  private static BigDecimal decimal(byte[] littleEndian, Kind kind) {
    if (littleEndian.length > Layout.fixedSize(kind)) {
      throw new IllegalArgumentException("Invalid " + kind + " value: too many bytes");
    }
    byte[] bigEndian = new byte[littleEndian.length];
    for (int i = 0; i < bigEndian.length; i++) {
      bigEndian[i] = littleEndian[littleEndian.length - 1 - i];
    }
    return Decimals.fit(new BigDecimal(new BigInteger(bigEndian), Decimals.scale(kind)), kind);
  }

  private static LocalDateTime dateTime(long packed) {
    LocalDate date = LocalDate.of((int) (packed >> 46), bits(packed, 42, 4), bits(packed, 37, 5));
    return Temporals.checked(date).atTime(time(packed & ((1L << 37) - 1)));
  }

  private static LocalTime time(long packed) {
    return LocalTime.of(
        (int) (packed >> 32), bits(packed, 26, 6), bits(packed, 20, 6), bits(packed, 0, 20) * 1000);
  }

  private static int bits(long packed, int lowest, int count) {
    return (int) (packed >> lowest) & ((1 << count) - 1);
  }
}
