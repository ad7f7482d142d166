package io.trailbridge.replay.input;

import com.google.errorprone.annotations.MustBeClosed;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Pulls items from open files, one at a time. Every fault is an {@link InputException}. */
public interface Cursor<T> extends AutoCloseable {
  /** The next item, or null at the end. */
  @Nullable T next();

  @Override
  void close();

  static <T> Cursor<T> of(Supplier<@Nullable T> next, Runnable close) {
    return new Cursor<>() {
      @Override
      public @Nullable T next() {
        return next.get();
      }

      @Override
      public void close() {
        close.run();
      }
    };
  }

  /** A lazy stream that closes the cursor when it is closed. */
  @MustBeClosed
  static <T> Stream<T> stream(Cursor<T> cursor) {
    Spliterator<T> items =
        new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED) {
          @Override
          public boolean tryAdvance(Consumer<? super T> action) {
            T item = cursor.next();
            if (item != null) {
              action.accept(item);
            }
            return item != null;
          }
        };
    return StreamSupport.stream(items, false).onClose(cursor::close);
  }

  /** The items of each part in turn, with one part open at a time. */
  static <P, T> Cursor<T> concat(List<P> parts, Function<P, Cursor<T>> open) {
    Iterator<P> remaining = parts.iterator();
    return new Cursor<>() {
      private @Nullable Cursor<T> current;

      @Override
      public @Nullable T next() {
        while (current != null || remaining.hasNext()) {
          if (current == null) {
            current = open.apply(remaining.next());
          }
          T item = current.next();
          if (item != null) {
            return item;
          }
          close();
        }
        return null;
      }

      @Override
      public void close() {
        if (current != null) {
          current.close();
          current = null;
        }
      }
    };
  }
}
