package io.trailbridge.value;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.bigquery.storage.v1.BigDecimalByteStringEncoder;
import com.google.cloud.bigquery.storage.v1.CivilTimeEncoder;
import com.google.protobuf.CodedInputStream;
import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fields;
import io.trailbridge.change.SourceColumn;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.fold.FoldedRow;
import io.trailbridge.fold.Images;
import io.trailbridge.schema.Shape;
import io.trailbridge.stage.AvroFile;
import io.trailbridge.stage.Part;
import io.trailbridge.stage.StagedColumns;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every type, over its range and in every spelling, through both encoders and others' decoders. */
class TypeMatrixTest {
  private static final int SAMPLES = Boolean.getBoolean("trailbridge.long") ? 200_000 : 2000;

  @ParameterizedTest
  @EnumSource(ColumnType.class)
  void googlesDecodersReadStreamedValues(ColumnType type) throws IOException {
    ValueWriter writer = writer(type);
    for (Sample sample : samples(type)) {
      Bytes field = new Bytes();
      write(writer, sample, field);
      CodedInputStream in = CodedInputStream.newInstance(field.array(), 0, field.size());
      assertThat(in.readTag() >> 3).isEqualTo(1);
      Object decoded =
          switch (type) {
            case INT64 -> in.readInt64();
            case NUMERIC -> BigDecimalByteStringEncoder.decodeNumericByteString(in.readBytes());
            case BIGNUMERIC ->
                BigDecimalByteStringEncoder.decodeBigNumericByteString(in.readBytes());
            case FLOAT64 -> in.readDouble();
            case BOOL -> in.readBool();
            case DATE -> LocalDate.ofEpochDay(in.readInt32());
            case TIME -> CivilTimeEncoder.decodePacked64TimeMicrosLocalTime(in.readInt64());
            case DATETIME ->
                CivilTimeEncoder.decodePacked64DatetimeMicrosLocalDateTime(in.readInt64());
            case TIMESTAMP -> Instant.EPOCH.plus(in.readInt64(), ChronoUnit.MICROS);
            case STRING, JSON -> in.readStringRequireUtf8();
            case BYTES -> ByteBuffer.wrap(in.readByteArray());
          };
      assertThat(decoded).as(sample.text()).isEqualTo(sample.value());
      assertThat(in.isAtEnd()).isTrue();
    }
  }

  /** Equal keys must have equal bytes, so every spelling needs the shortest form. */
  @ParameterizedTest
  @EnumSource(names = {"NUMERIC", "BIGNUMERIC"})
  void decimalsHaveTheBytesThatGoogleGivesThem(ColumnType type) throws IOException {
    ValueWriter writer = writer(type);
    for (Sample sample : samples(type)) {
      Bytes field = new Bytes();
      write(writer, sample, field);
      BigDecimal value = (BigDecimal) sample.value();
      assertThat(CodedInputStream.newInstance(field.array(), 1, field.size() - 1).readBytes())
          .as(sample.text())
          .isEqualTo(
              type == ColumnType.NUMERIC
                  ? BigDecimalByteStringEncoder.encodeToNumericByteString(value)
                  : BigDecimalByteStringEncoder.encodeToBigNumericByteString(value));
    }
  }

  @ParameterizedTest
  @EnumSource(ColumnType.class)
  void avrosReaderReadsStagedValues(ColumnType type, @TempDir Path folder) throws IOException {
    List<Sample> samples = samples(type);
    Path file = folder.resolve("staged.avro");
    stage(type, samples, file);
    GenericData model = new GenericData();
    Stream.of(
            new Conversions.DecimalConversion(),
            new TimeConversions.DateConversion(),
            new TimeConversions.TimeMicrosConversion(),
            new TimeConversions.LocalTimestampMicrosConversion(),
            new TimeConversions.TimestampMicrosConversion())
        .forEach(model::addLogicalTypeConversion);
    try (DataFileReader<GenericRecord> rows =
        new DataFileReader<>(file.toFile(), new GenericDatumReader<>(null, null, model))) {
      for (Sample sample : samples) {
        Object value = ((GenericRecord) rows.next().get(0)).get(StagedColumns.value(0));
        assertThat(value instanceof CharSequence ? value.toString() : value)
            .as(sample.text())
            .isEqualTo(sample.value());
      }
      assertThat(rows.hasNext()).isFalse();
    }
  }

  /** A MERGE's bounds are the least and greatest keys, printed. */
  @ParameterizedTest
  @EnumSource(names = {"INT64", "NUMERIC", "BIGNUMERIC", "STRING", "DATE", "DATETIME", "TIMESTAMP"})
  void keysKeepTheirOrderAndSurvivePrinting(ColumnType type) {
    ValueWriter writer = writer(type);
    List<Sample> samples = samples(type);
    Bytes previous = new Bytes();
    write(writer, samples.get(0), previous);
    for (int i = 1; i < samples.size(); i++) {
      Bytes field = new Bytes();
      write(writer, samples.get(i), field);
      Bytes again = new Bytes();
      writer.write(Values.text(type, new Fields().over(field)), again);
      assertThat(again.asBuffer()).as(samples.get(i).text()).isEqualTo(field.asBuffer());
      assertThat(
              Integer.signum(
                  Values.compare(type, new Fields().over(previous), new Fields().over(field))))
          .as("%s and %s", samples.get(i - 1), samples.get(i))
          .isEqualTo(Integer.signum(order(samples.get(i - 1).value(), samples.get(i).value())));
      previous = field;
    }
  }

  @SuppressWarnings("unchecked") // Both are of one ordered type.
  private static int order(Object first, Object second) {
    return first instanceof String text
        ? Arrays.compare(text.codePoints().toArray(), second.toString().codePoints().toArray())
        : ((Comparable<Object>) first).compareTo(second);
  }

  private static void stage(ColumnType type, List<Sample> samples, Path file) {
    Shape shape =
        new Shape(
            new TableRef("p", "d", "t"),
            new SourceName("", "d", "t"),
            List.of(new Shape.Column("V", type, "V", family(type), type, false)),
            true,
            Map.of());
    ValueWriter writer = writer(type);
    Images images = new Images(shape);
    Part part =
        Part.ofWholeRows(
            shape,
            null,
            out -> {
              for (Sample sample : samples) {
                FoldedRow row = new FoldedRow();
                int unused = images.begin(row.image);
                write(writer, sample, row.image);
                out.accept(row);
              }
            });
    assertThat(AvroFile.write(List.of(part), file)).isEqualTo(samples.size());
  }

  private static List<Sample> samples(ColumnType type) {
    Random random = new Random(1);
    return Stream.generate(() -> Sample.any(type, random)).limit(SAMPLES).toList();
  }

  private static void write(ValueWriter writer, Sample sample, Bytes out) {
    if (sample.value() instanceof ByteBuffer) {
      writer.write(HexFormat.of().parseHex(sample.text()), out);
    } else {
      writer.write(sample.text(), out);
    }
  }

  private static ValueWriter writer(ColumnType type) {
    return new ValueWriter(
        0, SourceColumn.of("V", family(type)), type, Limits.NONE, Rounding.NEVER, ZoneOffset.UTC);
  }

  private static SourceColumn.Type family(ColumnType type) {
    return switch (type) {
      case INT64, NUMERIC, BIGNUMERIC -> SourceColumn.Type.NUMBER;
      case FLOAT64 -> SourceColumn.Type.BINARY_FLOAT;
      case BOOL -> SourceColumn.Type.BOOLEAN;
      case DATE, TIME, DATETIME -> SourceColumn.Type.DATETIME;
      case TIMESTAMP -> SourceColumn.Type.INSTANT;
      case STRING, JSON -> SourceColumn.Type.TEXT;
      case BYTES -> SourceColumn.Type.BINARY;
    };
  }
}
