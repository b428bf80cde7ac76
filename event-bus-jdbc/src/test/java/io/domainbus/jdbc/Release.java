package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.JdkEventBus;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.tx.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;

/**
 * One of three versions of an application, as a process that obeys commands. Handlers that take effect once note what they
 * see in a table, and the others in a file that all processes append to.
 */
final class Release {
    static final int AGGREGATES = 8;

    /** What each version subscribes. It also has "notes", for the follow-ups of "mail". */
    static final List<List<String>> NAMES = List.of(
            List.of("ledger", "audit", "mail", "search"),
            List.of("ledger", "audit", "mail", "billing"),
            List.of("ledger", "audit", "search", "billing"));

    /** What each version's "audit" takes. */
    static final List<Class<? extends Fact>> AUDITED = List.of(Opened.class, Priced.class, Rated.class);

    interface Fact extends DomainEvent {}

    @EventName("opened")
    record Opened(EventMetadata metadata) implements Fact {}

    @EventName("priced")
    record Priced(EventMetadata metadata) implements Fact {}

    /** Version 0 cannot decode it. */
    @EventName("rated")
    record Rated(EventMetadata metadata) implements Fact {}

    /** Follows {@link Opened} through the outbox. */
    @EventName("billed")
    record Billed(EventMetadata metadata) implements DomainEvent {}

    /** Follows {@link Opened} straight on the bus. */
    @EventName("noted")
    record Noted(EventMetadata metadata) implements DomainEvent {}

    private final int version;
    private final Path file;
    private final Random writes;
    private final Random failures;
    private final JdbcStores stores;
    private final EventBus bus;
    private final Map<String, Subscription> open = new HashMap<>();
    private final ExecutorService writer = Executors.newSingleThreadExecutor();

    private Release(String url, int version, Path file, long seed) {
        this.version = version;
        this.file = file;
        writes = new Random(seed);
        failures = new Random(~seed);
        stores = JdbcStores.builder(TestDatabase.pool(url))
                .codec(
                        version == 0
                                ? JacksonEventCodec.of(Opened.class, Priced.class, Billed.class, Noted.class)
                                : JacksonEventCodec.of(
                                        Opened.class, Priced.class, Billed.class, Noted.class, Rated.class))
                .pollInterval(Duration.ofMillis(30))
                .maxInFlight(32)
                .build();
        bus = JdkEventBus.builder()
                .deadLetters(stores.deadLetters())
                .retry(RetryPolicy.fixed(Duration.ofMillis(20), 1))
                .build();
        bus.subscribe(Noted.class, untiring("notes"), event -> note("notes", event));
        NAMES.get(version).forEach(this::subscribe);
        stores.outbox().relayTo(bus);
    }

    /** Arguments: the database's URL, the version, the file and a seed. */
    public static void main(String[] arguments) {
        ChildJvm.haltWithParent();
        Release release = new Release(
                arguments[0], Integer.parseInt(arguments[1]), Path.of(arguments[2]), Long.parseLong(arguments[3]));
        System.out.println("started");
        ChildJvm.commands().forEach(command -> {
            release.obey(command.split(" ", -1));
            System.out.println(command);
        });
    }

    private void obey(String[] words) {
        switch (words[0]) {
            case "write" -> writer.execute(() -> write(words[1], Integer.parseInt(words[2])));
            case "rest" -> CompletableFuture.runAsync(() -> {}, writer).join();
            case "subscribe" -> subscribe(words[1]);
            case "unsubscribe" -> open.remove(words[1]).close();
            case "close" -> bus.close();
            default -> throw new IllegalArgumentException(words[0]);
        }
    }

    private void subscribe(String name) {
        SubscriptionOptions options = named(name).concurrency(3);
        open.put(
                name,
                switch (name) {
                    case "ledger" ->
                        stores.subscribe(bus, Opened.class, options, (event, tx) -> {
                            note(tx, name, event);
                            tx.publish(new Billed(after(event)));
                            failNowAndThen();
                        });
                    case "billing" ->
                        stores.subscribe(bus, Billed.class, options, (event, tx) -> {
                            note(tx, name, event);
                            failNowAndThen();
                        });
                    case "mail" ->
                        bus.subscribe(Opened.class, options, event -> {
                            note(name, event);
                            bus.publish(new Noted(after(event)));
                        });
                    case "search" ->
                        bus.subscribeAsync(
                                Fact.class, options, event -> CompletableFuture.runAsync(() -> note(name, event)));
                    default -> bus.subscribe(AUDITED.get(version), untiring(name), event -> note(name, event));
                });
    }

    private static SubscriptionOptions untiring(String name) {
        return named(name).retry(RetryPolicy.fixed(Duration.ofMillis(20), 1_000));
    }

    private static EventMetadata after(DomainEvent cause) {
        return EventMetadata.of(cause.aggregateId(), cause.aggregateVersion()).causedBy(cause);
    }

    private void write(String round, int events) {
        for (int i = 0; i < events; i++) {
            try {
                stores.useTransaction(tx -> writeOne(tx, round + "-" + writes.nextInt(AGGREGATES)));
            } catch (CancellationException | StoreException rolledBackOrInDoubt) {
                // The table says what was committed.
            }
        }
    }

    private void writeOne(Tx tx, String aggregate) throws SQLException {
        sql(tx).update("UPDATE accounts SET version = version + 1 WHERE id = ?", aggregate);
        EventMetadata metadata =
                EventMetadata.of(aggregate, sql(tx).number("SELECT version FROM accounts WHERE id = ?", aggregate));
        Fact fact = writes.nextInt(8) > 0
                ? new Opened(metadata)
                : version > 0 && writes.nextBoolean() ? new Rated(metadata) : new Priced(metadata);
        tx.publish(fact);
        note(tx, Sighting.WRITER, fact);
        if (writes.nextInt(10) == 0) {
            throw new CancellationException();
        }
    }

    private void note(String name, DomainEvent event) {
        failNowAndThen();
        try {
            Files.writeString(file, Sighting.of(name, event).line() + "\n", CREATE, APPEND);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void note(Tx tx, String name, DomainEvent event) throws SQLException {
        sql(tx).update(
                        "INSERT INTO sightings (line) VALUES (?)",
                        Sighting.of(name, event).line());
    }

    private void failNowAndThen() {
        if (failures.nextInt(8) == 0) {
            throw new IllegalStateException("The service is away");
        }
    }

    private static Sql sql(Tx tx) {
        return new Sql(tx.connection(), UnaryOperator.identity());
    }
}
