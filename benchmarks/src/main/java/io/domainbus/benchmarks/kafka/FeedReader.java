package io.domainbus.benchmarks.kafka;

import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.kafka.KafkaEvents;
import io.domainbus.vertx.VertxEventBus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;
import org.sqlite.SQLiteDataSource;

/** A feed with its default settings, into a bus with one queued subscription and its dead letters in SQLite. */
final class FeedReader implements Reader {
    private final String servers;
    private final int concurrency;
    private final EventBus bus;

    FeedReader(String servers, int concurrency) throws IOException {
        this.servers = servers;
        this.concurrency = concurrency;
        Path file = Files.createTempFile("dead-letters", ".db");
        file.toFile().deleteOnExit();
        SQLiteDataSource database = new SQLiteDataSource();
        database.setUrl("jdbc:sqlite:" + file + "?journal_mode=WAL");
        JdbcStores stores = JdbcStores.builder(database).codec(StoredTick.CODEC).build();
        bus = VertxEventBus.builder().deadLetters(stores.deadLetters()).build();
    }

    @Override
    public AutoCloseable start(Topic topic, EventCodec codec, Consumer<Tick> handler) {
        Subscription subscription =
                bus.subscribe(Tick.class, SubscriptionOptions.named("tally").concurrency(concurrency), handler::accept);
        KafkaEvents kafka = topic.connect(servers, codec);
        kafka.feed(UUID.randomUUID().toString(), bus);
        return () -> {
            kafka.close();
            subscription.close();
        };
    }

    @Override
    public void close() {
        bus.close();
    }
}
