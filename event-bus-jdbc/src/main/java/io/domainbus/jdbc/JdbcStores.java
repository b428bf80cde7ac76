package io.domainbus.jdbc;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.HeaderPropagator;
import io.domainbus.OnceRunner;
import io.domainbus.ProcessedEventStore;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.jdbc.deadletter.JdbcDeadLetterQueue;
import io.domainbus.jdbc.relay.Shared;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Lifelines;
import io.domainbus.jdbc.tx.Schema;
import io.domainbus.jdbc.tx.Tables;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.support.Checks;
import io.domainbus.support.MethodReferences;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The outbox, the dead-letter queue and the marks of processed events, in one database of a {@link Dialect}. Safe to use
 * from any thread. It borrows a connection for each call, so give it a pool; there is nothing to close.
 *
 * <p>A call that reaches the database blocks, and throws {@link StoreException} if the database fails.
 */
public final class JdbcStores {
    /** What the tables' names start with, unless {@link Builder#tablePrefix} says otherwise. */
    public static final String DEFAULT_TABLE_PREFIX = "domainbus_";

    private final DataSource dataSource;
    private final Database database;
    private final EventCodec codec;
    private final Outbox outbox;
    private final DurableDeadLetterQueue deadLetters;
    private final ProcessedMarks marks;
    private final Lifelines lifelines;
    private final StoredSubscriptions subscriptions;

    private JdbcStores(Database database, EventCodec codec, Builder settings) {
        dataSource = settings.dataSource;
        this.database = database;
        this.codec = codec;
        Shared shared = Shared.on(
                database,
                codec,
                new Shared.Settings(
                        settings.pollInterval,
                        settings.maxInFlight,
                        settings.leaseLength,
                        settings.retention,
                        settings.youth));
        deadLetters = new JdbcDeadLetterQueue(database, codec, shared.process(), settings.leaseLength);
        outbox = new Outbox(database, shared, deadLetters, List.copyOf(settings.headers));
        marks = new ProcessedMarks(database, shared.lag(), settings.processedRetention);
        lifelines = new Lifelines(database);
        subscriptions = new StoredSubscriptions(shared, deadLetters);
    }

    public static Builder builder(DataSource dataSource) {
        return new Builder(Checks.notNull(dataSource, "dataSource"));
    }

    /** Returns the SQL that creates the tables, for a team that runs its own migrations. */
    public static String schema(Dialect dialect, String tablePrefix) {
        return schema(dialect, tablePrefix, 0);
    }

    /** Returns the SQL that upgrades tables from a version of the schema. Release 0.1.0 wrote version 1. */
    public static String schema(Dialect dialect, String tablePrefix, int fromVersion) {
        Tables tables = new Tables(Checks.notNull(dialect, "dialect").sql(), null, Schema.checkPrefix(tablePrefix));
        return Schema.print(tables, fromVersion);
    }

    public StoredSubscriptions subscriptions() {
        return subscriptions;
    }

    public Outbox outbox() {
        return outbox;
    }

    /**
     * Returns the queue to build a bus with. It refuses an event that the codec refuses, which then stays in its
     * subscription's buffer and is explained by {@link Subscription#stalled}.
     */
    public DurableDeadLetterQueue deadLetters() {
        return deadLetters;
    }

    /** Returns a store for {@link SubscriptionOptions#deduplicate}, which suits effects outside this database. */
    public ProcessedEventStore processedEvents() {
        return marks;
    }

    /** As {@link #inTransaction}, without a result. */
    public void useTransaction(Tx.Action work) {
        Checks.notNull(work, "work");
        inTransaction(tx -> {
            work.run(tx);
            return true;
        });
    }

    /**
     * Runs the work in a new transaction, commits, and wakes the relay. If the work throws, the transaction rolls back,
     * and an unchecked exception is passed on as it is.
     *
     * @throws StoreException if the work threw a checked exception, or the database failed
     * @throws IllegalStateException on SQLite, if this thread is in a transaction already
     */
    public <T extends @Nullable Object> T inTransaction(Tx.Work<T> work) {
        Checks.notNull(work, "work");
        return transaction(work::run);
    }

    /**
     * Subscribes a handler that takes effect once, however often an event is delivered: its writes, the events that it
     * publishes and the mark that the event is processed commit together.
     *
     * @throws IllegalArgumentException if the options have no name, which the marks are kept under, or if the
     *     handler refers to a method that returns a stage
     */
    public <E extends DomainEvent> Subscription subscribe(
            EventBus bus, Class<E> type, SubscriptionOptions options, Tx.Handler<? super E> handler) {
        Once once = once(options, handler);
        return Checks.notNull(bus, "bus")
                .subscribe(type, options, event -> once.handle(List.of(event), (one, tx) -> handler.handle(event, tx)));
    }

    /**
     * As {@link #subscribe}, with one transaction for a whole batch; see {@link EventBus#subscribeBatch}. A batch that fails
     * commits nothing, so each event still takes effect once.
     */
    public <E extends DomainEvent> Subscription subscribeBatch(
            EventBus bus, Class<E> type, SubscriptionOptions options, Tx.BatchHandler<E> handler) {
        Once once = once(options, handler);
        return Checks.notNull(bus, "bus").subscribeBatch(type, options, events -> once.handle(events, handler));
    }

    /**
     * Returns the part of a {@link OnceRunner} that sets the marks, in a transaction that it joins as {@link Outbox#publisher}
     * does. The caller begins that transaction before each run, commits it afterwards, and rolls it back on a throw.
     */
    public OnceRunner onceIn(Supplier<Connection> currentConnection) {
        Joining joining = outbox.joining(currentConnection);
        return (options, events, handler) ->
                new Once(database, outbox, marks, lifelines, options).handleIn(joining.join(), events, handler);
    }

    private Once once(SubscriptionOptions options, Serializable handler) {
        MethodReferences.requireFinishedOnReturn(
                Checks.notNull(handler, "handler"), "wait for it in the handler, before the transaction commits");
        if (Checks.notNull(options, "options").name().isEmpty()) {
            throw new IllegalArgumentException(
                    "Processed events are marked under the subscription's name. Use SubscriptionOptions.named(…).");
        }
        if (options.isOnEveryInstance()) {
            throw new IllegalArgumentException("A handler that takes effect once cannot run on every instance");
        }
        if (options.once().isPresent()) {
            throw new IllegalArgumentException(
                    "The stores make this handler take effect once: take once(…) out of its options");
        }
        return new Once(database, outbox, marks, lifelines, options);
    }

    /** Returns the data source that the stores were built on. */
    public DataSource dataSource() {
        return dataSource;
    }

    EventCodec codec() {
        return codec;
    }

    Database database() {
        return database;
    }

    <T extends @Nullable Object> T transaction(Transaction.Body<T> work) {
        try {
            return Transaction.run(database, outbox, work);
        } catch (RuntimeException unchecked) {
            throw unchecked;
        } catch (Exception checked) {
            if (checked instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new StoreException("The transaction failed", checked);
        }
    }

    /** Only the codec is required. A value out of range throws {@link IllegalArgumentException}. Not thread-safe. */
    public static final class Builder {
        private final DataSource dataSource;
        private @Nullable EventCodec codec;
        private String tablePrefix = DEFAULT_TABLE_PREFIX;
        private boolean migrate = true;
        private Duration pollInterval = Duration.ofMillis(200);
        private int maxInFlight = 1024;
        private Duration processedRetention = Duration.ofDays(7);
        private Duration leaseLength = Duration.ofSeconds(6);
        private Duration youth = Duration.ofMinutes(1);
        private Duration retention = Duration.ofHours(1);
        private @Nullable String schema;
        private final List<HeaderPropagator> headers = new ArrayList<>();

        private Builder(DataSource dataSource) {
            this.dataSource = dataSource;
        }

        /** Sets how events are stored. It must know every type that can reach the outbox or become a dead letter. */
        public Builder codec(EventCodec codec) {
            this.codec = Checks.notNull(codec, "codec");
            return this;
        }

        /** Takes 1 to 32 of {@code a-z}, {@code 0-9} and {@code _}, with no digit first. Default: {@code domainbus_}. */
        public Builder tablePrefix(String prefix) {
            this.tablePrefix = Schema.checkPrefix(prefix);
            return this;
        }

        /** Names the database schema of the tables, which is created if it is missing. Default: the connection's own at start-up. */
        public Builder schema(String name) {
            this.schema = Checks.notBlank(name, "schema");
            return this;
        }

        /** Sets how long an event stays in the log after every subscription has passed it. Default: an hour. */
        public Builder retention(Duration retention) {
            this.retention = Checks.notNegative(retention, "retention");
            return this;
        }

        /** Adds a propagator whose headers are stored with each event. Give the bus the same one, which restores them. */
        public Builder headers(HeaderPropagator propagator) {
            headers.add(Checks.notNull(propagator, "propagator"));
            return this;
        }

        /** Sets whether {@link #build} creates missing tables, or only checks their version. Default: true. */
        public Builder migrate(boolean migrate) {
            this.migrate = migrate;
            return this;
        }

        /** Sets how often a relay looks for events that did not wake it, such as other instances'. Default: 200 ms. */
        public Builder pollInterval(Duration interval) {
            this.pollInterval = Checks.positive(interval, "pollInterval");
            return this;
        }

        /** Limits the events that each subscription holds in memory, to 32 or more. A large one counts once for each 4 KB. Default: 1,024. */
        public Builder maxInFlight(int events) {
            this.maxInFlight = Checks.atLeast(32, events, "maxInFlight");
            return this;
        }

        /**
         * Sets how long an event is remembered as processed. A handler that takes effect once also remembers it for as long as the
         * outbox may deliver it again. Default: 7 days.
         */
        public Builder processedRetention(Duration retention) {
            this.processedRetention = Checks.positive(retention, "processedRetention");
            return this;
        }

        Builder leaseLength(Duration length) {
            this.leaseLength = length;
            return this;
        }

        Builder youth(Duration length) {
            this.youth = length;
            return this;
        }

        /**
         * Connects, and brings the tables to this code's version. Instances may do so at the same time.
         *
         * @throws IllegalArgumentException if the database is of no {@link Dialect}, has a setting that could lose events, or
         *     leaves open which schema is meant
         * @throws StoreException if it cannot be reached, or its tables are of a version that this code cannot use
         */
        public JdbcStores build() {
            if (codec == null) {
                throw new IllegalStateException("The stores need a codec, such as JacksonEventCodec.of(…)");
            }
            Database database = new Database(dataSource, findTables(), StoreException::new);
            if (migrate) {
                Schema.migrate(database);
            } else {
                Schema.verify(database);
            }
            return new JdbcStores(database, codec, this);
        }

        private Tables findTables() {
            try (Connection connection = dataSource.getConnection()) {
                Dialect dialect = Dialect.of(connection.getMetaData());
                Tables tables = Tables.find(connection, dialect.sql(), schema, tablePrefix);
                if (tables.schema() != null && !connection.getAutoCommit()) {
                    connection.rollback();
                }
                return tables;
            } catch (SQLException failure) {
                throw new StoreException("Cannot connect to the database", failure);
            }
        }
    }
}
