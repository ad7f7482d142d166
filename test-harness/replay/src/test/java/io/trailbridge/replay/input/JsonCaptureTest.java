package io.trailbridge.replay.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.defgen.Definitions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class JsonCaptureTest {
  private static final String INSERT = op("I", 100, 1, "'after':{'ID':1,'NAME':'Côte'}");
  private static final String UPDATE =
      op("U", 200, 2, "'before':{'ID':1},'after':{'ID':2,'NAME':null}");
  private static final List<String> BOTH = List.of("I S.T 1,Côte;", "U S.T 1,_ > 2,NULL;");

  @TempDir Path folder;
  private final List<String> notices = new ArrayList<>();
  private Definitions definitions = Definitions.NONE;

  static Stream<String> layouts() {
    String both = INSERT + "\n" + UPDATE;
    return Stream.of(
        both,
        "\uFEFF" + INSERT + UPDATE,
        both.replace(",", ",\r\n  "),
        "[" + INSERT + "," + UPDATE + "]",
        INSERT + "\nnull\n" + UPDATE,
        "{'schema':null,'payload':"
            + INSERT
            + "}{'payload':"
            + UPDATE
            + "}{'schema':null,'payload':null}",
        op("I", 100, 1, "'after.ID':1,'after.NAME':'Côte'")
            + op("U", 200, 2, "'before.ID':1,'after.ID':2,'after.NAME':null"),
        op("I", 100, 1, "'after_ID':1,'after_NAME':'Côte'")
            + op("U", 200, 2, "'before_ID':1,'after_ID':2,'after_NAME':null"),
        both.replace("'table'", "'objectname'")
            .replace("op_type", "optype")
            .replace("op_ts", "timestamp")
            .replace("'pos'", "'position'"),
        UPDATE + INSERT,
        both + both);
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void everyLayoutGivesTheSameEvents(String text) {
    assertThat(Events.spelt(open(text))).isEqualTo(BOTH);
  }

  @Test
  void readsGzipUtf16AndSeveralFiles() throws IOException {
    Path packed =
        Events.write(
            folder.resolve("a.gz"), Events.gzip(INSERT.replace('\'', '"').getBytes(UTF_8)));
    Path wide =
        Events.write(
            folder.resolve("b.json"), UPDATE.replace('\'', '"').getBytes(StandardCharsets.UTF_16));

    assertThat(Events.spelt(Events.open(packed, wide))).isEqualTo(BOTH);
    assertThat(Events.spelt(Events.open(folder))).isEqualTo(BOTH);
  }

  @Test
  void rowFormatKeepsColumnsThatLookLikeMetadata() {
    assertThat(
            Events.spelt(
                open(
                    op("I", 1, 1, "'xid':'7.1','id':1,'timestamp':'x','csn':5,'after_tax':2"),
                    op("D", 2, 2, "'id':1"),
                    op("T", 3, 3, "'tokens':{}"))))
        .containsExactly("I S.T 1,x,5,2;", "D S.T 1,_,_,_;", "T S.T;");
    assertThat(notices.getFirst()).contains("xid", "--defs");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1                                    | 9223372036854775807       | integer
          1                                    | 9223372036854775808       | decimal
          17520.00                             | 1                         | decimal
          0.1234567890123456789012345678901234 | 1                         | wide decimal
          1E+400                               | 1                         | text
          1E-9999999999                        | 1                         | text
          '007'                                | 7                         | text
          '2026-01-31:13:05:00'                | '2026-01-31 13:05:00.25'  | date and time
          '2026-01-31 13:05:00.000000001'      | null                      | text
          '2026-01-31 13:05:00 +02:00'         | null                      | text
          '2026-02-30 13:05:00'                | null                      | text
          true                                 | null                      | boolean
          null                                 | null                      | text, always null
          """)
  void typesAreInferredOverTheWholeInputWithoutLoss(String first, String second, String type) {
    Input input =
        open(
            op("I", 1, 1, "'after':{'C':" + first + "}"),
            op("I", 2, 2, "'after':{'C':" + second + "}"));

    assertThat(notices.getFirst()).contains(": C " + type + ". No unique key");
    assertThat(Events.changes(input))
        .extracting(change -> Events.spelt(change.after()))
        .isEqualTo(
            Stream.of(first, second)
                .map(value -> value.replace("'", "").replace("null", "NULL"))
                .toList());
  }

  @Test
  void kafkaConnectLogicalTypesAreDecoded() {
    String schema =
        """
        {'fields':[{'field':'after','fields':[
          {'field':'P','type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}},
          {'field':'T','type':'int64','name':'org.apache.kafka.connect.data.Timestamp'},
          {'field':'B','type':'bytes'}]}]}\
        """;

    assertThat(
            Events.spelt(
                open(
                    "{'schema':"
                        + schema
                        + ",'payload':"
                        + op("I", 1, 1, "'after':{'P':'MDk=','T':1500,'B':'AP8='}")
                        + "}")))
        .containsExactly("I S.T 123.45,1970-01-01 00:00:01.500,0x00ff;");
  }

  @Test
  void definitionsGiveTypesOrderAndKeys() {
    definitions =
        new Definitions(
            List.of(TableDefinition.of(new QualifiedName("PDB", "s", "t"), TrailBuilder.CAR)));

    RowChange change =
        Events.changes(open(op("I", 1, 1, "'after':{'price':'1.50','ID':1}"))).getFirst();

    assertThat(Events.spelt(change)).isEqualTo("I S.T 1,_,1.50,_;");
    assertThat(change.table().columns()).isEqualTo(TrailBuilder.CAR);
    assertThat(notices).isEmpty();
    assertThatThrownBy(() -> open(INSERT)).hasMessageContainingAll("line 1", "no column NAME");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'x':1              | 'x':1           | 'x':1              | false | false
          'txind':'BEGIN'    | 'txind':'END'   | 'txind':'WHOLE'    | false | true
          'xid':'1'          | 'xid':'2'       | 'xid':'2'          | true  | false
          'tokens':{'L':'5'} | 'tokens':{}     | 'tokens':{'L':'6'} | false | true
          """)
  void transactionsAtOneTimeAreToldApartByWhatTheRecordsSay(
      String a, String b, String c, boolean afterFirst, boolean afterSecond) {
    String row = ",'after':{'ID':1}";
    assertThat(
            Events.changes(
                open(op("I", 1, 1, a + row), op("I", 2, 1, b + row), op("I", 3, 1, c + row))))
        .extracting(RowChange::last)
        .containsExactly(afterFirst, afterSecond, true);
  }

  @Test
  void aDeleteAndInsertAtOnePositionStayTogetherAndInOrder() {
    String delete = op("D", 5, 1, "'txind':'WHOLE','before':{'ID':1}");
    String insert = op("I", 5, 1, "'txind':'WHOLE','after':{'ID':2}");

    assertThat(Events.spelt(open(delete, insert))).containsExactly("D S.T 1", "I S.T 2;");
    assertThat(Events.spelt(open(insert, delete, insert))).containsExactly("D S.T 1", "I S.T 2;");
    assertThat(notices)
        .anyMatch(notice ->
            notice.contains("2 operations in order of position and left out 1 exact repeats"));
  }

  @Test
  void aCaptureLargerThanTheSortsMemoryIsPutInOrder() {
    String note = "x".repeat(20_000);
    List<String> records = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      records.add(op("I", i % 900, 1, "'after':{'NOTE':'" + note + "'}"));
    }
    Collections.shuffle(records, new Random(1));

    assertThat(Events.changes(open(records.toArray(String[]::new))))
        .extracting(change -> change.position().rba())
        .isEqualTo(LongStream.range(0, 900).boxed().toList());
  }

  @Test
  void anUnfinishedTransactionIsRolledBack() {
    assertThat(Events.spelt(open(INSERT, op("D", 300, 2, "'txind':'BEGIN','before':{'ID':1}"))))
        .endsWith("D S.T 1,_", "ROLLBACK");
    assertThat(notices.getLast()).contains("line 2", "ends inside a transaction");
  }

  static Stream<List<String>> faults() {
    return Stream.of(
        List.of(INSERT.replace("Côte", "other"), "the same position"),
        List.of(op("U", 100, 1, "'after':{'ID':1}"), "the same position"),
        List.of(op("I", 50, 1, "'after':{'ID':9}").replace("2026", "2027"), "re-created"),
        List.of(UPDATE.substring(0, 60), "ends inside a record"),
        List.of("Processed a total of 1 messages", "valid JSON"),
        List.of(UPDATE.replace("'pos'", "'p'"), "${position[pos]}"),
        List.of(UPDATE.replace("'U'", "'X'"), "op_type is X"),
        List.of(UPDATE.replace("2026-01-02", "02/01/26"), "op_ts"),
        List.of(
            op("I", 200, 2, "'primary_keys':['KEY'],'after':{'ID':1}"), "primary_keys is [KEY]"),
        List.of(op("D", 200, 2, "'before':{}"), "no columns"),
        List.of(op("I", 200, 2, "'after':{'ID':1,'ID':2}"), "two members named ID"),
        List.of(op("I", 200, 2, "'new':{'ID':1}"), "named before and after"),
        List.of(op("I", 200, 2, "'after':" + "[".repeat(50)), "past a limit"),
        List.of(op("I", 200, 2, "'after':[" + "0,".repeat(300_000) + "0]"), "past a limit"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("faults")
  void aFaultIsRefusedBeforeAnythingIsDelivered(List<String> recordAndCause) {
    assertThatThrownBy(() -> open(INSERT, recordAndCause.getFirst()))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("capture.json, line 2", recordAndCause.getLast());
  }

  private static String op(String type, int rba, int second, String rest) {
    return "{'table':'S.T','op_type':'%s','op_ts':'2026-01-02 03:04:%02d.000000','pos':'%020d',%s}"
        .formatted(type, second, rba, rest);
  }

  private Input open(String... records) {
    Path file =
        Events.write(folder.resolve("capture.json"), String.join("\n", records).replace('\'', '"'));
    return Inputs.open(List.of(file), new Inputs.Options(definitions, notices::add));
  }
}
