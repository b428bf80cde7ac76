package io.domainbus.benchmarks.outbox;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import java.util.ArrayList;
import java.util.List;

/** The event of every contender: a line of an order. The line's number is the aggregate's version. */
@EventName("order.line-added")
public record LineAdded(EventMetadata metadata, int order, String product, int quantity) implements DomainEvent {
    /** Returns the events of a new order. */
    static List<LineAdded> ofOrder(int order, int lines) {
        List<LineAdded> events = new ArrayList<>(lines);
        String id = "order-" + order;
        for (int line = 0; line < lines; line++) {
            events.add(new LineAdded(EventMetadata.of(id, line), order, "teapot", quantityOf(order, line)));
        }
        return events;
    }

    static int quantityOf(int order, int line) {
        return 1 + (order + line) % 7;
    }
}
