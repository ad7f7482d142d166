package io.trailbridge.replay.params;

import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.InputFile;
import io.trailbridge.replay.input.TrailEvent.Kind;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads directives in order. The switches hold what is in force for the next MAP. */
final class ParameterReader {
  private static final int MAX_INCLUDE_DEPTH = 16;

  /** Directives about connections, reports, tuning and error handling, which change no row. */
  private static final Set<String> HARMLESS =
      Set.of(
          """
          ALLOWNOOPUPDATES APPLYNOOPUPDATES ASSUMETARGETDEFS BATCHSQL CACHEMGR CHECKPOINTSECS
          CHECKPARAMS DBOPTIONS DDLERROR DDLOPTIONS DECRYPTTRAIL DEFERAPPLYINTERVAL DISCARDFILE
          DISCARDROLLOVER DYNAMICRESOLUTION EOFDELAY EOFDELAYCSECS EXTFILE EXTTRAIL FLUSHCSECS
          FLUSHSECS GETENV GETUPDATEAFTERS GETUPDATEBEFORES HANDLECOLLISIONS IGNOREUPDATEBEFORES
          JVMOPTIONS LAG LAGCRITICAL LAGINFO LAGREPORT LIST MAPINVISIBLECOLUMNS MAXDISCARDRECS
          MAXSQLSTATEMENTS MAXTRANSOPS NOALLOWDUPTARGETMAP NOALLOWNOOPUPDATES NOBATCHSQL
          NODISCARDFILE NODYNAMICRESOLUTION NOHANDLECOLLISIONS NOINSERTDELETES NOINSERTUPDATES NOLIST
          NOTRIMSPACES NOTRIMVARSPACES NUMFILES PURGEOLDEXTRACTS REPERROR REPORT REPORTCOUNT
          REPORTROLLOVER RESTARTCOLLISIONS SETENV SHOWSYNTAX SPECIALRUN STATOPTIONS TARGETDB TRACE
          TRACE2 TRANSACTIONTIMEOUT USERID USERIDALIAS WARNRATE WILDCARDRESOLVE
          """
              .strip()
              .split("\\s+", -1));

  private static final Set<String> HARMLESS_IN_MAP =
      Set.of(
          ",",
          "HANDLECOLLISIONS",
          "NOHANDLECOLLISIONS",
          "REPERROR",
          "THREAD",
          "THREADRANGE",
          "COORDINATED");

  private final List<MapStatement> maps = new ArrayList<>();
  private final List<NamePattern> excluded = new ArrayList<>();
  private final Set<Kind> delivered = EnumSet.of(Kind.INSERT, Kind.UPDATE, Kind.DELETE);
  private final Deque<Path> including = new ArrayDeque<>();
  private final Set<Path> included = new HashSet<>();
  private NamePattern.Part sourceCatalog = NamePattern.Part.of("");
  private boolean insertAllRecords;
  private DdlFilter ddl = DdlFilter.NONE;
  private @Nullable String name;
  private OptionalInt groupTransOps = OptionalInt.empty();
  private @Nullable Path sourceDefs;

  Parameters read(Path path) {
    include(path);
    if (maps.isEmpty()) {
      throw new InputException(path.toString(), "has no MAP, so Replicat would deliver nothing");
    }
    return new Parameters(name, groupTransOps, sourceDefs, new Mapping(maps, excluded, ddl));
  }

  private void include(Path path) {
    included.add(path.toAbsolutePath().normalize());
    including.push(path);
    Directive.of(InputFile.of(path)).forEach(this::follow);
    including.pop();
  }

  private void follow(Directive directive) {
    String keyword = directive.keyword();
    if (HARMLESS.contains(keyword)) {
      return;
    }
    switch (keyword) {
      case "REPLICAT" -> name = directive.next("the Replicat's name");
      case "MAP" -> maps.add(map(directive));
      case "MAPEXCLUDE" -> excluded.add(NamePattern.read(directive).within(sourceCatalog));
      case "SOURCECATALOG" -> sourceCatalog = NamePattern.read(directive).table();
      case "GROUPTRANSOPS" -> groupTransOps = OptionalInt.of(count(directive));
      case "SOURCEDEFS" -> {
        sourceDefs = file(directive);
        directive.skip("OVERRIDE");
      }
      case "DDL" -> ddl = DdlFilter.read(directive);
      case "INSERTALLRECORDS" -> insertAllRecords = true;
      case "NOINSERTALLRECORDS" -> insertAllRecords = false;
      case "GETINSERTS", "GETUPDATES", "GETDELETES", "GETTRUNCATES" -> delivered.add(kind(keyword));
      case "IGNOREINSERTS", "IGNOREUPDATES", "IGNOREDELETES", "IGNORETRUNCATES" ->
          delivered.remove(kind(keyword));
      case "OBEY", "INCLUDE" -> {
        Path path = file(directive);
        if (included.contains(path.toAbsolutePath().normalize())
            || including.size() == MAX_INCLUDE_DEPTH) {
          throw directive.fault(
              "%s is included twice, or more than %d deep".formatted(path, MAX_INCLUDE_DEPTH));
        } else if (!Files.isRegularFile(path)) {
          throw directive.fault("there is no file " + path);
        }
        include(path);
      }
      case "END" -> {
        if (!directive.skip("RUNTIME")) {
          throw directive.notSimulated("END with a time");
        }
      }
      default -> throw directive.notSimulated(keyword);
    }
    directive.expectEnd();
  }

  private MapStatement map(Directive directive) {
    String place = directive.place();
    NamePattern source = NamePattern.read(directive).within(sourceCatalog);
    NamePattern target = null;
    List<String> keyColumns = List.of();
    boolean insertAll = insertAllRecords;
    while (directive.hasNext()) {
      String option = directive.keyword();
      switch (option) {
        case "TARGET" -> {
          if (target != null) {
            throw directive.fault("a MAP has one TARGET; write a MAP for each");
          }
          target = NamePattern.read(directive);
        }
        case "KEYCOLS" -> keyColumns = columns(directive);
        case "INSERTALLRECORDS" -> insertAll = true;
        case "COLMAP" -> {
          // USEDEFAULTS alone is what Replicat does anyway.
          if (!(directive.skip("(") && directive.skip("USEDEFAULTS") && directive.skip(")"))) {
            throw refusal(directive, option);
          }
        }
        case "FILTER", "WHERE" -> throw refusal(directive, option);
        case "MAP" -> throw directive.fault("the MAP before this one lacks its semicolon");
        default -> {
          if (!HARMLESS_IN_MAP.contains(option)) {
            throw directive.notSimulated(option);
          }
          directive.skipBrackets();
        }
      }
    }
    if (target == null) {
      throw directive.fault("the MAP has no TARGET");
    }
    return new MapStatement(
        place, source, target, keyColumns, EnumSet.copyOf(delivered), insertAll);
  }

  private static InputException refusal(Directive directive, String option) {
    return directive.fault(
        option + " changes the data and is not simulated; replay a copy of the file without it");
  }

  private static List<String> columns(Directive directive) {
    List<String> columns = new ArrayList<>();
    directive.expect("(");
    do {
      columns.add(unquoted(directive.next("a column name")));
    } while (directive.skip(","));
    directive.expect(")");
    return columns;
  }

  private static Kind kind(String keyword) {
    return Kind.valueOf(keyword.replaceAll("^GET|^IGNORE|S$", ""));
  }

  private static int count(Directive directive) {
    String number = directive.next("a number of operations");
    if (!number.matches("0*[1-9]\\d{0,8}")) {
      throw directive.fault("expected a number of operations above 0 but found " + number);
    }
    return Integer.parseInt(number);
  }

  /**
   * Replicat takes a relative path from GoldenGate's home, which is the folder above {@code
   * dirprm}. A copy is looked for there, then beside the parameter file.
   */
  private Path file(Directive directive) {
    String written = unquoted(directive.next("a file name")).replace('\\', '/');
    try {
      Path folder = including.getFirst().resolveSibling("");
      Path beside = folder.resolve(written).normalize();
      Path inHome = folder.resolve("..").resolve(written).normalize();
      Path byName = folder.resolve(written.substring(written.lastIndexOf('/') + 1));
      return Stream.of(inHome, beside, byName)
          .filter(Files::isRegularFile)
          .findFirst()
          .orElse(beside);
    } catch (InvalidPathException _) {
      throw directive.fault(written + " is not a file name");
    }
  }

  private static String unquoted(String token) {
    return token.replaceAll("^[\"`']|[\"`']$", "");
  }
}
