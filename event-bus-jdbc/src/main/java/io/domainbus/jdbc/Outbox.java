package io.domainbus.jdbc;

import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventBus;
import io.domainbus.EventPublisher;
import io.domainbus.EventSink;
import io.domainbus.HeaderPropagator;
import io.domainbus.jdbc.log.OutboxTable;
import io.domainbus.jdbc.log.StoredEvent;
import io.domainbus.jdbc.relay.Relay;
import io.domainbus.jdbc.relay.Shared;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.spi.Feed;
import io.domainbus.spi.HeaderCapture;
import io.domainbus.support.Checks;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Where events wait, from their transaction's commit until every subscription has finished them. Safe to use from any thread. */
public final class Outbox {
    private static final String SINK = "sink";

    private enum Audience {
        WHOLE_BUS,
        QUEUED_ONLY,
        SINK
    }

    private final Database database;
    private final Shared shared;
    private final DeadLetterQueue letters;
    private final List<HeaderPropagator> headers;
    private final List<Relay> relays = new CopyOnWriteArrayList<>();
    private final Runnable waking = this::wake;

    Outbox(Database database, Shared shared, DeadLetterQueue letters, List<HeaderPropagator> headers) {
        this.database = database;
        this.shared = shared;
        this.letters = letters;
        this.headers = headers;
    }

    /**
     * Starts a relay. On a bus, every subscription becomes durable under its name, whether it is made before or after this call.
     * Any other sink is a subscription named {@code sink}.
     *
     * @throws IllegalStateException if the sink is a bus whose dead-letter queue is not durable
     */
    public OutboxRelay relayTo(EventSink sink) {
        return Checks.notNull(sink, "sink") instanceof EventBus bus
                ? start(bus, Audience.WHOLE_BUS, () -> CompletableFuture.completedStage(null))
                : relayTo(SINK, sink);
    }

    /**
     * As {@link #relayTo(EventSink)}, but leaves out the bus's inline subscriptions. It is for an adapter that has
     * {@linkplain io.domainbus.spi.TwoStepPublisher#publishInline run those} in the publisher's transaction.
     */
    public OutboxRelay relayToQueued(EventBus bus) {
        return start(Checks.notNull(bus, "bus"), Audience.QUEUED_ONLY, () -> CompletableFuture.completedStage(null));
    }

    /**
     * Starts a relay to a sink, as a durable subscription of this name. The sink gets each event by itself, and an aggregate's
     * next only once that has settled. A call that fails is repeated until it succeeds.
     *
     * @throws IllegalArgumentException if the sink is a bus, whose subscriptions have their own names
     */
    public OutboxRelay relayTo(String name, EventSink sink) {
        Checks.notBlank(name, "name");
        if (Checks.notNull(sink, "sink") instanceof EventBus) {
            throw new IllegalArgumentException("A bus's subscriptions have their own names: use relayTo(bus)");
        }
        SinkBus own = new SinkBus(name, sink, shared.settings().maxInFlight(), letters, headers);
        try {
            return start(own.bus(), Audience.SINK, own::close);
        } catch (RuntimeException failure) {
            own.close();
            throw failure;
        }
    }

    private OutboxRelay start(EventBus bus, Audience audience, Supplier<CompletionStage<Void>> afterwards) {
        boolean forSink = audience == Audience.SINK;
        // A sink's bus has no health to ask for. It only logs, and so keeps quiet if another relay says the same.
        Relay relay = new Relay(
                shared,
                forSink ? SinkBus::wrap : UnaryOperator.identity(),
                audience != Audience.QUEUED_ONLY,
                new StoredSubscriptions(shared, letters),
                self -> !forSink || relays.indexOf(self) == 0);
        Feed feed = Feed.into(bus, relay);
        if (forSink) {
            relays.add(relay);
        } else {
            relays.add(0, relay);
        }
        CompletionStage<Void> closed = relay.whenStopped().thenCompose(stopped -> {
            relays.remove(relay);
            feed.close();
            return afterwards.get();
        });
        relay.start();
        return new OutboxRelay(relay, feed, closed);
    }

    /**
     * Returns a publisher that joins a transaction which someone else manages. It asks for the connection at each call. Call
     * {@link #wake()} after the commit, or the events wait for the next poll; under Spring that happens by itself.
     *
     * <p>The publisher throws {@link IllegalStateException} if it can tell that no transaction is open, and otherwise fails as
     * {@link Tx#publishAll} does, also if an earlier error has ended the transaction.
     */
    public EventPublisher publisher(Supplier<Connection> currentConnection) {
        Joining joining = joining(currentConnection);
        return events -> {
            Sql sql = joining.join();
            append(sql, events)
                    .ifPresent(id ->
                            joining.commitOnlyIf(sql, same -> shared.outbox().stillHas(same, id)));
        };
    }

    /** Makes this instance's relays look at the outbox now. Cheap, and never blocks. */
    public void wake() {
        relays.forEach(Relay::wake);
    }

    /** Counts the committed events that some live subscription has yet to finish, or any at all while none is live. Blocks. */
    public long size() {
        return shared.lag().total();
    }

    Joining joining(Supplier<Connection> currentConnection) {
        return new Joining(database, Checks.notNull(currentConnection, "currentConnection"), waking);
    }

    /** Encodes all the events before it writes any. Returns what {@link OutboxTable#append} does. */
    OptionalLong append(Sql sql, List<? extends DomainEvent> events) {
        List<EncodedEvent> encoded = Checks.notNull(events, "events").stream()
                .map(event -> StoredEvent.encode(shared.codec(), event))
                .toList();
        try {
            return shared.outbox().append(sql, encoded, HeaderCapture.of(headers));
        } catch (SQLException failure) {
            throw new StoreException("Cannot write to the outbox", failure);
        }
    }
}
