package io.trailbridge.replay.input.json;

import com.google.errorprone.annotations.MustBeClosed;
import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.InputFile;
import io.trailbridge.replay.input.Inputs;
import io.trailbridge.replay.input.TrailEvent;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Files of GoldenGate's JSON. Opening reads them whole, so a damaged capture yields nothing. */
public final class JsonCapture implements Input {
  private final Survey survey;
  private final Supplier<Cursor<Entry>> inTrailOrder;

  public JsonCapture(List<InputFile> files, Inputs.Options options) {
    try (Entries entries = new Entries(files, options.definitions(), options.notices())) {
      survey = new Survey(entries, options.definitions());
    }
    Supplier<Cursor<Entry>> asWritten = () -> new Entries(files, options.definitions(), _ -> {});
    if (survey.inOrder()) {
      inTrailOrder = asWritten;
    } else {
      try (Cursor<Entry> entries = asWritten.get()) {
        inTrailOrder = new SortedCapture(entries, options.notices())::entries;
      }
    }
    survey.report(files, options.notices());
  }

  @Override
  @MustBeClosed
  public Stream<TrailEvent> events() {
    return Cursor.stream(new JsonEvents(inTrailOrder.get(), survey::initialDefinition));
  }
}
