package io.trailbridge.localbq;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class QueryTest {
  private static LocalBigQuery local;

  @BeforeAll
  static void fill() {
    local = LocalBigQuery.inMemory();
    local.execute(
        """
        CREATE SCHEMA `p-1.shop`;
        CREATE TABLE shop.cars (id INT64, make STRING, price BIGNUMERIC, built DATE);
        CREATE TABLE shop.sales (id INT64 NOT NULL, car INT64, amount NUMERIC(5, 2));
        INSERT shop.cars VALUES
          (1, 'Ford', 9, '2020-01-01'), (2, 'Ford', 10, NULL), (3, 'Kia', -1.5, NULL), (4, NULL, NULL, NULL);
        INSERT shop.sales VALUES (10, 1, 1.245), (11, 1, 2.5), (12, 3, NULL);
        """);
  }

  @AfterAll
  static void close() {
    local.close();
  }

  static Stream<String> expressions() throws IOException {
    return cases("expressions.txt")
        .map(line ->
            "SELECT "
                + line.replaceFirst(" => (.*)", " => [$1]").replace("=> [NULL]", "=> [null]"));
  }

  static Stream<String> queries() throws IOException {
    return cases("queries.txt");
  }

  private static Stream<String> cases(String file) throws IOException {
    return Files.readAllLines(Path.of("src/test/resources", file)).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"));
  }

  @ParameterizedTest
  @MethodSource({"expressions", "queries"})
  void answersAsBigQueryDoes(String line) {
    String[] sides = line.split(" (=>|!!) ", 2);
    if (line.contains(" => ")) {
      assertThat(Fixture.rows(local, sides[0])).as(line).isEqualTo(sides[1]);
    } else {
      assertThatThrownBy(() -> local.rows(sides[0]), "%s", line)
          .isInstanceOf(ServiceException.class)
          .hasMessageContaining(sides[1]);
    }
  }

  @Test
  void namesAndTypesItsColumns() {
    try (QueryResult result = local.query("SELECT ID, 1 + 1, price AS id FROM shop.cars")) {
      assertThat(result.columns())
          .containsExactly(
              new QueryResult.Column("ID", "INT64"),
              new QueryResult.Column("f0_", "INT64"),
              new QueryResult.Column("id_1", "BIGNUMERIC"));
    }
  }

  @Test
  void bigNumericsKeepEveryDigitAndTheirOrder() {
    Random random = new Random(7);
    List<BigDecimal> values =
        Stream.generate(() ->
                new BigDecimal(new BigInteger(random.nextInt(120), random), random.nextInt(39)))
            .limit(300)
            .flatMap(value ->
                Stream.of(
                    value,
                    value.negate(),
                    value.setScale(value.scale() / 2, RoundingMode.DOWN).negate()))
            .toList();
    String from =
        values.stream()
            .map(value -> "BIGNUMERIC '" + value + "'")
            .collect(joining(", ", " FROM UNNEST([", "]) x"));

    assertThat(local.rows("SELECT x" + from + " ORDER BY x"))
        .isEqualTo(
            values.stream()
                .sorted()
                .map(value -> List.of(value.stripTrailingZeros().toPlainString()))
                .toList());
    assertThat(new BigDecimal(local.rows("SELECT SUM(x)" + from).getFirst().getFirst()))
        .isEqualByComparingTo(values.stream().reduce(BigDecimal.ZERO, BigDecimal::add));
  }

  @Test
  void refusesDeepNestingButNotLongLists() {
    assertThatThrownBy(() -> local.rows("SELECT " + "(".repeat(5_000) + "1" + ")".repeat(5_000)))
        .hasMessageContaining("levels deep");
    assertThat(Fixture.rows(local, "SELECT " + "1 + ".repeat(300) + "1")).isEqualTo("[301]");
    assertThat(
            Fixture.rows(
                local,
                "SELECT COUNT(*) FROM shop.cars WHERE " + "id = 0 OR ".repeat(2_000) + "id = 1"))
        .isEqualTo("[1]");
  }

  @Test
  void findsATableAmongProjectsUnlessSeveralHaveIt() {
    local.execute(
        "CREATE SCHEMA a.twin; CREATE SCHEMA b.twin; CREATE TABLE b.twin.t AS SELECT 1 AS x");
    assertThat(Fixture.rows(local, "SELECT x FROM twin.t")).isEqualTo("[1]");

    local.execute("CREATE TABLE a.twin.t (x INT64)");
    assertThatThrownBy(() -> local.rows("SELECT x FROM twin.t")).hasMessageContaining("ambiguous");
  }
}
