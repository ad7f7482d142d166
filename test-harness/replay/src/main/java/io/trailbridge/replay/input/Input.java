package io.trailbridge.replay.input;

import com.google.errorprone.annotations.MustBeClosed;
import java.util.stream.Stream;

/** A trail in some format. It can be read again from its start, as a restarted Replicat does. */
public interface Input {
  /**
   * Streams the events in trail order, the same on every call.
   *
   * @throws InputException from the stream, at the first thing that cannot be read
   */
  @MustBeClosed
  Stream<TrailEvent> events();
}
