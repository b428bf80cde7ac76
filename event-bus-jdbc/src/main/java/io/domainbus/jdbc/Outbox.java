package io.domainbus.jdbc;

import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventPublisher;
import io.domainbus.EventSink;
import io.domainbus.support.Checks;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The table where events wait, from their transaction's commit until they are settled. Safe to use from any thread. */
public final class Outbox {
    private static final int ROWS_PER_INSERT = 32;
    private static final List<String> INSERTS = IntStream.rangeClosed(1, ROWS_PER_INSERT)
            .mapToObj(rows -> "INSERT INTO {prefix}outbox (" + StoredEvent.COLUMNS + ") VALUES "
                    + String.join(", ", Collections.nCopies(rows, "(" + StoredEvent.PARAMETERS + ")")))
            .toList();

    private final Database database;
    private final EventCodec codec;
    private final RelaySettings settings;
    private final List<RelayLoop> relays = new CopyOnWriteArrayList<>();

    Outbox(Database database, EventCodec codec, RelaySettings settings) {
        this.database = database;
        this.codec = codec;
        this.settings = settings;
    }

    /**
     * Starts a relay. A bus must have all its subscriptions by now, since an event is removed once those that exist have
     * settled it. Each event goes through one relay only, so give every relay on an outbox the same kind of sink.
     *
     * @throws IllegalStateException if the sink is a bus that could lose events: it has no subscription, or its
     *     dead-letter queue is not durable
     */
    public OutboxRelay relayTo(EventSink sink) {
        RelayLoop loop = new RelayLoop(database, codec, Destination.of(Checks.notNull(sink, "sink")), settings);
        relays.add(loop);
        loop.start();
        return new OutboxRelay(loop, () -> relays.remove(loop));
    }

    /**
     * Returns a publisher that joins a transaction which someone else manages. It asks for the connection at each call,
     * and never commits or closes it. Call {@link #wake()} after the commit, or the events wait for the next poll.
     *
     * <p>The publisher throws {@link IllegalStateException} if the connection is in auto-commit mode, and otherwise
     * fails as {@link Tx#publishAll} does, also if an earlier error has ended the transaction.
     */
    public EventPublisher publisher(Supplier<Connection> currentConnection) {
        Checks.notNull(currentConnection, "currentConnection");
        return events -> append(join(Checks.notNull(currentConnection.get(), "The current connection")), events);
    }

    /** Makes this instance's relay look at the outbox now. Cheap, and never blocks. */
    public void wake() {
        relays.forEach(RelayLoop::wake);
    }

    /** Counts the committed events that have not been removed yet. Blocks. */
    public long size() {
        return database.read(sql -> sql.one("SELECT count(*) FROM {prefix}outbox", row -> row.getLong(1)))
                .orElseThrow();
    }

    private Sql join(Connection connection) {
        try {
            if (connection.getAutoCommit()) {
                throw new IllegalStateException(
                        "The connection is in auto-commit mode, so there is no transaction for the events to join");
            }
            database.dialect().checkOpen(connection);
            return database.on(connection);
        } catch (SQLException failure) {
            throw new StoreException("Cannot join the transaction", failure);
        }
    }

    /** Encodes all the events before it writes any. */
    void append(Sql sql, List<? extends DomainEvent> events) {
        try {
            List<@Nullable Object> values = new ArrayList<>();
            Checks.notNull(events, "events").forEach(event -> StoredEvent.addValues(codec, event, values));
            int step = ROWS_PER_INSERT * StoredEvent.COLUMN_COUNT;
            for (int from = 0; from < values.size(); from += step) {
                Object[] chunk = values.subList(from, Math.min(values.size(), from + step))
                        .toArray();
                sql.update(INSERTS.get(chunk.length / StoredEvent.COLUMN_COUNT - 1), chunk);
            }
        } catch (SQLException failure) {
            throw new StoreException("Cannot write to the outbox", failure);
        }
    }
}
