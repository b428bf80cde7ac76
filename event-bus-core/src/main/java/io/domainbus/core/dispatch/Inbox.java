package io.domainbus.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.domainbus.core.support.Cell;
import io.domainbus.core.support.EventContext;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A subscription's accepted items in order: a ring that grows as needed, so that the steady state allocates nothing. An
 * item is a bare event, or a {@link Delivery} if somebody waits for it. A bare event's context stands in a second ring.
 *
 * <p>Positions only rise. Publishers append under the admission lock. The consumer takes items under its guard, except in
 * a {@link Run}, during which nobody else does.
 */
final class Inbox {
    private static final int SMALLEST = 16;
    private static final int LARGEST_KEPT = 8_192;
    private static final int CLEAR_EVERY = 64;

    private final Cell tail = new Cell();

    /** Items handled in runs. */
    final Cell ran = new Cell();

    /** Slots before this position are empty, and may be written again. */
    private final Cell cleared = new Cell();

    private volatile @Nullable Object[] ring = new Object[SMALLEST];

    /** Null until an item has come with a context. From then on every append writes its slot. */
    private volatile @Nullable EventContext @Nullable [] contexts;

    /** The publishers' copy of {@code cleared + ring.length}. */
    private long writableUntil = SMALLEST;

    /** Items taken one by one. */
    private final Cell pulled = new Cell();

    long tail() {
        return tail.value;
    }

    long head() {
        return ran.value + pulled.value;
    }

    boolean hasItems() {
        return head() < tail();
    }

    void append(Object item, EventContext context) {
        long position = tail.value;
        @Nullable Object[] slots = position < writableUntil ? ring : makeSpace(position + 1);
        slots[(int) position & (slots.length - 1)] = item;
        setContext(position, 1, context);
        tail.value = position + 1;
    }

    void append(Object[] items, int count, EventContext context) {
        long position = tail.value;
        @Nullable Object[] slots = position + count <= writableUntil ? ring : makeSpace(position + count);
        int start = (int) position & (slots.length - 1);
        int beforeWrap = Math.min(count, slots.length - start);
        System.arraycopy(items, 0, slots, start, beforeWrap);
        System.arraycopy(items, beforeWrap, slots, 0, count - beforeWrap);
        setContext(position, count, context);
        tail.value = position + count;
    }

    private void setContext(long from, int count, EventContext context) {
        @Nullable EventContext[] slots = contexts;
        if (slots == null && !context.isEmpty()) {
            slots = new EventContext[ring.length];
            contexts = slots;
        }
        for (long position = from; slots != null && position < from + count; position++) {
            slots[(int) position & (slots.length - 1)] = context;
        }
    }

    private @Nullable Object[] makeSpace(long end) {
        long first = cleared.value;
        if (end - first > ring.length) {
            resize(first, end);
        }
        writableUntil = first + ring.length;
        return ring;
    }

    boolean isOversized() {
        return ring.length > LARGEST_KEPT && tail.value == cleared.value;
    }

    /** Under the admission lock. */
    void shrink() {
        if (isOversized()) {
            resize(tail.value, tail.value);
            writableUntil = tail.value + ring.length;
        }
    }

    /** The consumer may go on reading the old ring, which keeps every item up to the tail that it has seen. */
    private void resize(long first, long end) {
        int length = Math.max(SMALLEST, Math.toIntExact(Long.highestOneBit(end - first) * 2));
        @Nullable EventContext[] oldContexts = contexts;
        if (oldContexts != null) {
            contexts = copy(oldContexts, new EventContext[length], first);
        }
        ring = copy(ring, new Object[length], first);
    }

    private <T> @Nullable T[] copy(@Nullable T[] old, @Nullable T[] slots, long first) {
        for (long position = first; position < tail.value; position++) {
            slots[(int) position & (slots.length - 1)] = old[(int) position & (old.length - 1)];
        }
        return slots;
    }

    /** Returns the second ring, for {@link #contextAt}. Read the tail first. */
    @Nullable
    EventContext @Nullable [] contexts() {
        return contexts;
    }

    static EventContext contextAt(@Nullable EventContext @Nullable [] contexts, long position) {
        EventContext context = contexts == null ? null : contexts[(int) position & (contexts.length - 1)];
        return context == null ? EventContext.NONE : context;
    }

    /** Returns the ring. Read the tail first. */
    @Nullable
    Object[] slots() {
        return ring;
    }

    /** Returns the item at a position that is below the tail and not cleared. */
    Object get(long position) {
        @Nullable Object[] slots = ring;
        return requireNonNull(slots[(int) position & (slots.length - 1)]);
    }

    /** Replaces an item that has not been taken. A resize may undo it. */
    void set(long position, Object item) {
        @Nullable Object[] slots = ring;
        slots[(int) position & (slots.length - 1)] = item;
    }

    Stream<Object> itemsFrom(long position) {
        return LongStream.range(position, tail()).mapToObj(this::get);
    }

    /** Takes the first item. */
    Object pull() {
        long head = head();
        Object item = get(head);
        pulled.incrementAsOnlyWriter();
        if (pulled.value % CLEAR_EVERY == 0 || head + 1 == tail()) {
            clearUpTo(head + 1);
        }
        return item;
    }

    long pulled() {
        return pulled.value;
    }

    /** Lets go of the items before a position. */
    void clearUpTo(long end) {
        @Nullable Object[] slots = ring;
        for (long position = cleared.value; position < end; position++) {
            slots[(int) position & (slots.length - 1)] = null;
        }
        @Nullable EventContext[] beside = contexts;
        for (long position = cleared.value; beside != null && position < end; position++) {
            beside[(int) position & (beside.length - 1)] = null;
        }
        cleared.value = end;
    }
}
