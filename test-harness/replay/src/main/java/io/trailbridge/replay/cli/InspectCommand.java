package io.trailbridge.replay.cli;

import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.Inputs;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.json.JsonWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "inspect",
    description = "Show what an input holds: its tables, keys, operations and time range.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  trailbridge inspect dirdat/",
      "  trailbridge inspect --format jsonl dirdat/tr000000012 > changes.json",
      "  gunzip -c topic.json.gz | trailbridge inspect --defs hr.def -"
    })
@SuppressWarnings("NullAway.Init")
final class InspectCommand implements Runnable {
  enum View {
    TABLE,
    JSONL
  }

  @Spec CommandSpec command;

  @Mixin DefinitionsOption definitions;

  @Option(
      names = "--format",
      paramLabel = "table|jsonl",
      description = "A summary (the default), or every operation as JSON that replay reads back.")
  View view = View.TABLE;

  @Parameters(arity = "1..*", paramLabel = "INPUT", description = "Any input that replay takes.")
  List<Path> inputs;

  @Override
  public void run() {
    PrintWriter out = command.commandLine().getOut();
    PrintWriter err = command.commandLine().getErr();
    Input input =
        Inputs.open(
            inputs,
            new Inputs.Options(
                definitions.read(Optional.empty()), notice -> err.println("note: " + notice)));
    TrailSummary summary = TrailSummary.of(input);
    switch (view) {
      case TABLE -> summary.print(out);
      case JSONL -> printCommitted(input, summary, out);
    }
  }

  private static void printCommitted(Input input, TrailSummary summary, PrintWriter out) {
    try (Stream<TrailEvent> events = input.events();
        JsonWriter json = new JsonWriter(out)) {
      long changes = 0;
      for (Iterator<TrailEvent> each = events.iterator(); each.hasNext(); ) {
        switch (each.next()) {
          case RowChange change -> {
            if (!summary.wasRolledBack(changes++)) {
              json.write(change);
            }
          }
          case TrailEvent.Ddl ddl -> json.write(ddl);
          case TrailEvent.Rollback _ -> {}
        }
      }
    }
  }
}
