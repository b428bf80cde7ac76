package io.domainbus.testkit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.Registration;
import java.time.Duration;
import java.util.Comparator;
import java.util.Iterator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Virtual time, and the tasks that wait for it, in order of when they are due and then of when they were added. Time
 * only moves forward. The monitor guards everything, and no task runs under it.
 */
final class Agenda<T> {
    private record Entry<T>(Duration due, long sequence, T task) {}

    @GuardedBy("this")
    private final NavigableSet<Entry<T>> entries =
            new TreeSet<>(Comparator.<Entry<T>, Duration>comparing(Entry::due).thenComparingLong(Entry::sequence));

    @GuardedBy("this")
    private Duration elapsed = Duration.ZERO;

    @GuardedBy("this")
    private long added;

    synchronized Duration elapsed() {
        return elapsed;
    }

    synchronized Registration add(Duration delay, T task) {
        Entry<T> entry = new Entry<>(elapsed.plus(delay), added++, task);
        entries.add(entry);
        return () -> remove(entry);
    }

    /** Takes the first task that can start by the deadline, and moves time to it; if there is none, to the deadline. */
    synchronized @Nullable T take(Duration deadline, Predicate<T> canStart) {
        Duration horizon = latest(deadline, elapsed);
        for (Iterator<Entry<T>> each = entries.iterator(); each.hasNext(); ) {
            Entry<T> entry = each.next();
            if (entry.due().compareTo(horizon) > 0) {
                break;
            }
            if (canStart.test(entry.task())) {
                each.remove();
                elapsed = latest(entry.due(), elapsed);
                return entry.task();
            }
        }
        elapsed = horizon;
        return null;
    }

    synchronized void removeIf(Predicate<T> unwanted) {
        entries.removeIf(entry -> unwanted.test(entry.task()));
    }

    private synchronized void remove(Entry<T> entry) {
        entries.remove(entry);
    }

    private static Duration latest(Duration one, Duration other) {
        return one.compareTo(other) > 0 ? one : other;
    }
}
