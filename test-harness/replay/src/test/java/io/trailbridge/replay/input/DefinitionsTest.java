package io.trailbridge.replay.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trailbridge.replay.input.defgen.Definitions;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionsTest {
  static final String FILE =
      """
      *+- Defgen version 7.0, Encoding UTF-8
      * A comment
      Database type: ORACLE
      TimeZone: GMT
      *
      Definition for table PDB.SHOP.CAR
      Record length: 120
      Syskey: 0
      Columns: 4
      ID          134     8  0 0 0 1 0  8  8  8 0 0 0 0 1 0 1 3   2 -1 0 0 0
      "Größe cm"  134     9 12 2 0 1 0  8  8  8 0 0 0 0 1 0 0 3   2 -1 0 0 0
      PHOTO        64    16 24 0 0 1 0 16 16  0 0 0 0 0 1 0 0 4  23 -1 0 0 0
      NOTE         64  1020 44 0 0 1 0 16 16  0 0 0 0 0 1 0 0 4 253  0 0 0 0
      End of definition
      Definition for table SHOP.LOG
      Columns: 1
      LINE 64 40 0 0 0 1 0 40 40 0 0 0 0 0 1 0 0 0
      End of definition
      """;

  @TempDir Path folder;

  @Test
  void readsTypesAndKeys() {
    Definitions definitions = read(FILE.getBytes(UTF_8));

    assertThat(definitions.find(new QualifiedName("", "shop", "car")).orElseThrow().columns())
        .containsExactly(
            new ColumnDefinition("ID", 134, 3, 2, 8, 0, true),
            new ColumnDefinition("Größe cm", 134, 3, 2, 9, 2, false),
            new ColumnDefinition("PHOTO", 64, 4, 23, 16, 0, false),
            new ColumnDefinition("NOTE", 64, 0, 253, 1020, 0, false));
    assertThat(definitions.tables())
        .extracting(TableDefinition::pseudoKey)
        .containsExactly(false, true);
    assertThat(definitions.find(new QualifiedName("OTHER", "SHOP", "CAR"))).isEmpty();
  }

  @Test
  void theWayItWasSavedMakesNoDifference() {
    Definitions clean = read(FILE.getBytes(UTF_8));

    assertThat(read(("\uFEFF" + FILE.replace("\n", " \r\n\r\n")).getBytes(UTF_8))).isEqualTo(clean);
    assertThat(read(FILE.replace("UTF-8", "windows-1252").getBytes(ISO_8859_1))).isEqualTo(clean);
    assertThat(read((FILE + FILE).getBytes(UTF_8))).isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Columns: 4  | Columns: 5   | line 14: PDB.SHOP.CAR declares 5 columns and lists 4
          PHOTO       | MY PHOTO     | line 12: field 2 is not a number
          PHOTO       | ID           | line 12: PDB.SHOP.CAR has two columns named ID
          23 -1       | 23           | line 12: expected
          SHOP.LOG    | PDB.SHOP.CAR | defined twice
          version 7.0 | version 9.0  | line 1: DEFGEN version 9
          UTF-8       | US-ASCII     | line 11: the text is not in the encoding
          """)
  void faultsNameTheirLine(String right, String wrong, String message) {
    assertThatThrownBy(() -> read(FILE.replace(right, wrong).getBytes(UTF_8)))
        .hasMessageContaining(message);
  }

  private Definitions read(byte[] bytes) {
    return Definitions.read(Events.write(folder.resolve("shop.def"), bytes));
  }
}
