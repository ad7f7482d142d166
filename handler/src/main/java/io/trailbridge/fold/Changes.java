package io.trailbridge.fold;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.BytesReader;
import io.trailbridge.change.Fields;
import io.trailbridge.change.Operation;
import io.trailbridge.journal.Entry;
import io.trailbridge.schema.Shape;
import io.trailbridge.value.CivilTime;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One table's changes in a batch, in order, and a cursor over them. */
public final class Changes {
  private static final int ADDRESS = 0;
  private static final int LENGTH = 1;
  private static final int CLOCK = 2;
  private static final int TIME = 3;

  /** Where the image starts in the record, above its length. */
  private static final int IMAGE = 4;

  private final Shape shape;
  private final Scratch scratch;
  private final Images images;
  private final Records records;
  private long bytes;
  private int first = 1;
  private long truncatedAt = -1;

  /** Null once anything but an insert has come. */
  private @Nullable DistinctKeys appended;

  private final Bytes current = new Bytes();
  private final BytesReader reader = new BytesReader();
  private final Entry entry = new Entry();
  private final Fields fields = new Fields();
  private int at;

  public Changes(Shape shape, Scratch scratch) {
    this.shape = shape;
    this.scratch = scratch;
    this.images = new Images(shape);
    this.records = new Records(scratch, 5);
    this.appended = noKeysYet();
  }

  /** Copies a journal record, which the entry has read. */
  public void add(byte[] source, Entry read, Entry.Transaction transaction) {
    int change = records.add();
    records.set(change, ADDRESS, scratch.append(source, read.start(), read.end()));
    records.set(change, LENGTH, read.end() - read.start());
    records.set(change, CLOCK, transaction.clock());
    records.set(change, TIME, CivilTime.micros(transaction.time()));
    records.set(
        change,
        IMAGE,
        (long) (read.imageStart() - read.start()) << 32 | (read.imageEnd() - read.imageStart()));
    bytes += read.end() - read.start();
    if (read.letter() != Operation.Kind.INSERT.letter()) {
      appended = null;
    } else if (appended != null && !shape.keyless()) {
      appended.add(images.fields(source, read.imageStart(), read.imageEnd(), fields));
    }
  }

  /** Drops the changes so far, since a truncate undoes them. */
  public void truncate(long clock) {
    first = records.size() + 1;
    truncatedAt = clock;
    appended = noKeysYet();
  }

  /** The clock of the last truncate, which the table needs before these changes. */
  public Optional<Long> truncatedAt() {
    return truncatedAt < 0 ? Optional.empty() : Optional.of(truncatedAt);
  }

  public Shape shape() {
    return shape;
  }

  public long bytes() {
    return bytes;
  }

  public int count() {
    return records.size() + 1 - first;
  }

  /** Moves the cursor to a change, counted from 0. */
  public Entry moveTo(int index) {
    at = first + index;
    scratch.read(records.get(at, ADDRESS), records.getInt(at, LENGTH), current);
    entry.read(reader.over(current));
    return entry;
  }

  public long clock() {
    return records.get(at, CLOCK);
  }

  public Instant time() {
    return CivilTime.instant(records.get(at, TIME));
  }

  public Fields oldKey() {
    return fields.over(current.array(), entry.keyStart(), entry.keyEnd());
  }

  public Fields newValues() {
    return images.fields(current.array(), entry.imageStart(), entry.imageEnd(), fields);
  }

  public boolean isAbsent(int column) {
    return Images.isAbsent(current.array(), entry.imageStart(), column);
  }

  /** Replaces a buffer's content with a change's image, and leaves the cursor where it is. */
  public void readImage(int index, Bytes into) {
    long image = records.get(first + index, IMAGE);
    scratch.read(records.get(first + index, ADDRESS) + (image >>> 32), (int) image, into);
  }

  /** The range of the keys, if every change is an insert that no other can replace. */
  Optional<Keys> appendedKeys() {
    return Optional.ofNullable(appended)
        .filter(distinct -> distinct.prove(this::inserted))
        .map(DistinctKeys::keys);
  }

  /** Whether the change gives every column of a row. */
  boolean isWhole() {
    return entry.kind() != Operation.Kind.DELETE
        && images.isWhole(current.array(), entry.imageStart());
  }

  boolean isPartialUpdate() {
    return entry.kind() == Operation.Kind.UPDATE && !isWhole();
  }

  long imageAddress() {
    return records.get(at, ADDRESS) + entry.imageStart();
  }

  int imageLength() {
    return entry.imageEnd() - entry.imageStart();
  }

  Scratch scratch() {
    return scratch;
  }

  private @Nullable DistinctKeys noKeysYet() {
    return shape.keepsHistory() ? null : new DistinctKeys(shape, scratch);
  }

  private Fields inserted(int index) {
    moveTo(index);
    return newValues();
  }
}
