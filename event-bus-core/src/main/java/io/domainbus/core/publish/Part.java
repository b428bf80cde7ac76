package io.domainbus.core.publish;

import io.domainbus.DomainEvent;
import io.domainbus.core.dispatch.Buffer;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.support.EventContext;
import io.domainbus.core.support.Settlement;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The part of a call that goes to one subscription: bare events, or deliveries if somebody waits for them. */
final class Part {
    final Dispatcher target;
    final Buffer buffer;
    int size;

    private Object[] items;

    /** How many of the items the buffer took; a dropping one may refuse the rest. */
    private int appended;

    /** The inbox position of the first item. */
    private long position;

    Part(Dispatcher target, Object[] items, int size) {
        this.target = target;
        this.items = items;
        this.size = size;
        buffer = target.buffer();
    }

    void add(DomainEvent event) {
        if (size == items.length) {
            items = Arrays.copyOf(items, size * 2);
        }
        items[size++] = event;
    }

    void wrap(EventContext context, @Nullable Settlement settlement) {
        Object[] deliveries = new Object[size];
        Arrays.setAll(deliveries, i -> new Delivery((DomainEvent) items[i], context, settlement));
        items = deliveries;
    }

    /** Returns one of its aggregates that has used its share of the buffer, if there is any. */
    @Nullable
    String aggregatePastShare() {
        for (int i = 0; i < size && buffer.anyPastShare(); i++) {
            String aggregateId = Delivery.eventOf(items[i]).aggregateId();
            if (buffer.pastShare(aggregateId) != null) {
                return aggregateId;
            }
        }
        return null;
    }

    void append(EventContext context) {
        position = buffer.tail();
        appended = buffer.append(items, size, context);
    }

    void reportDropped() {
        for (int i = appended; i < size; i++) {
            target.reportDropped(items[i]);
        }
    }

    void withdraw() {
        target.withdraw(items, appended, position);
    }
}
