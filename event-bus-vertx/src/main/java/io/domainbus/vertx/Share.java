package io.domainbus.vertx;

import io.domainbus.DomainEvent;
import java.util.Arrays;

/** The part of a call that goes to one buffer: bare events, or deliveries if something must travel with them. */
final class Share {
    final Buffer buffer;
    Object[] items;
    int size;
    /** How many of the items the buffer took; a dropping one may refuse the rest. */
    int appended;
    /** The inbox position of the first item. */
    long position;

    Share(Buffer buffer, Object[] items, int size) {
        this.buffer = buffer;
        this.items = items;
        this.size = size;
    }

    void reportDropped() {
        for (int i = appended; i < size; i++) {
            buffer.subscriber.reportDropped(items[i]);
        }
    }

    void add(DomainEvent event) {
        if (size == items.length) {
            items = Arrays.copyOf(items, size * 2);
        }
        items[size++] = event;
    }
}
