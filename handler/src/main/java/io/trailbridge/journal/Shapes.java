package io.trailbridge.journal;

import io.trailbridge.change.TableRef;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.PipelineFolder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The shapes that the journal's changes refer to by number, a durable file each. */
public final class Shapes {
  private static final String PREFIX = "shape-";
  private static final String RELEASED = PREFIX + "released.json";
  private static final Pattern NAME = Pattern.compile(PREFIX + "(\\d{1,9})\\.json");

  private final PipelineFolder folder;
  private final Segments segments;
  private final Map<Integer, Shape> byNumber = new ConcurrentHashMap<>();
  private final Map<Shape, Integer> numbers = new HashMap<>();
  private final Set<Integer> released = new HashSet<>();
  private int next;

  /** The shapes of tables that the pipeline has given up. */
  record Released(Set<Integer> numbers) {}

  Shapes(PipelineFolder folder, Segments segments) {
    this.folder = folder;
    this.segments = segments;
    folder.read(RELEASED, Released.class).ifPresent(found -> released.addAll(found.numbers()));
    for (Path file : folder.list(PREFIX)) {
      Matcher name = NAME.matcher(file.getFileName().toString());
      if (name.matches()) {
        next = Math.max(next, Integer.parseInt(name.group(1)) + 1);
      }
    }
  }

  /** Voids a table's changes in the journal of a pipeline that is not running. */
  public static void release(PipelineFolder folder, TableRef table) {
    Shapes shapes = new Shapes(folder, new Segments(folder, () -> ""));
    IntStream.range(0, shapes.next)
        .filter(number ->
            folder
                .read(fileOf(number), Shape.class)
                .filter(shape -> shape.table().equals(table))
                .isPresent())
        .forEach(shapes.released::add);
    folder.write(RELEASED, new Released(shapes.released));
  }

  /** Whether the changes of a shape are void. */
  public boolean isReleased(int number) {
    return !released.isEmpty() && released.contains(number);
  }

  public int numberOf(Shape shape) {
    return numbers.computeIfAbsent(
        shape,
        added -> {
          folder.write(fileOf(next), added);
          byNumber.put(next, added);
          return next++;
        });
  }

  public Shape get(int number) {
    return byNumber.computeIfAbsent(
        number,
        wanted ->
            folder
                .read(fileOf(wanted), Shape.class)
                .orElseThrow(() -> segments.damaged("has no sound " + fileOf(wanted))));
  }

  /** For when every change is merged, and no number has been handed out. */
  public void clear() {
    PipelineFolder.delete(folder.path().resolve(RELEASED));
    released.clear();
    folder.list(PREFIX).forEach(PipelineFolder::delete);
    byNumber.clear();
    next = 0;
  }

  private static String fileOf(int number) {
    return PREFIX + number + ".json";
  }
}
