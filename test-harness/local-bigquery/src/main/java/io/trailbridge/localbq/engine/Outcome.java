package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.translate.Reading;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a statement did.
 *
 * @param statistics the further properties of its job's query statistics
 * @param rows the result of a SELECT, not yet run
 */
record Outcome(
    String type,
    Map<TableId, Long> bill,
    @Nullable TableId target,
    ObjectNode statistics,
    @Nullable Reading rows) {
  static Outcome free(String type, @Nullable TableId target) {
    return new Outcome(type, Map.of(), target, Json.object(), null);
  }

  long bytesBilled() {
    return bill.values().stream().mapToLong(Long::longValue).sum();
  }
}
