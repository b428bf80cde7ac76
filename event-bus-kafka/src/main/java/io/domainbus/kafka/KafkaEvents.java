package io.domainbus.kafka;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusClosedException;
import io.domainbus.EventBus;
import io.domainbus.EventBusException;
import io.domainbus.EventCodec;
import io.domainbus.HeaderPropagator;
import io.domainbus.kafka.client.ClientSettings;
import io.domainbus.kafka.client.Topic;
import io.domainbus.kafka.feed.FeedSettings;
import io.domainbus.kafka.format.RecordFormat;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.kafka.clients.CommonClientConfigs;
import org.jspecify.annotations.Nullable;

/**
 * One Kafka topic of domain events: a publisher that writes to it, and feeds that hand it to a bus. Each event is a
 * CloudEvent in binary mode, keyed by its aggregate id. Safe to use from any thread.
 *
 * <p>A record of another producer needs an id and a type. An id that is no UUID is turned into one, together with the
 * source. If the record has no time, its timestamp is used; the version defaults to 0, and the correlation to the id.
 * Without a key its subject is the aggregate, and without either it is an aggregate of its own. A key that is blank or
 * no UTF-8 text becomes {@code 0x} and its hexadecimal digits. Structured mode must be in the JSON format, and a record
 * with no data needs a class with no field but its metadata.
 *
 * <p>A header becomes the extension of the same name if that name is up to 20 lower-case letters and digits, starts
 * with a letter and is no attribute's, and its value has no control characters. The others share {@code
 * domainbusheaders}.
 */
public final class KafkaEvents implements AutoCloseable {
    private final Topic topic;
    private final FeedSettings feedSettings;
    private final List<HeaderPropagator> headers;
    private final Instant built = Instant.now();

    @GuardedBy("this")
    private final List<KafkaFeed> feeds = new ArrayList<>();

    @GuardedBy("this")
    private @Nullable KafkaPublisher publisher;

    @GuardedBy("this")
    private boolean closed;

    private KafkaEvents(Topic topic, FeedSettings feedSettings, List<HeaderPropagator> headers) {
        this.headers = headers;
        this.topic = topic;
        this.feedSettings = feedSettings;
    }

    /** Returns a builder, which needs the servers, the topic and a codec. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Returns the topic's publisher, the same one each time. It does not wait for the broker.
     *
     * @throws EventBusException if the Kafka client rejects its settings
     * @throws BusClosedException if this is closed
     */
    public synchronized KafkaPublisher publisher() {
        checkOpen();
        if (publisher == null) {
            publisher = new KafkaPublisher(topic, headers);
        }
        return publisher;
    }

    /**
     * Hands the topic's events to the bus. Each subscription, whether it is made before or after this call, reads as the
     * consumer group {@code <group>.<name>}. The call does not wait for the broker.
     *
     * <p>A service that has never read the topic starts from the earliest record. A name that is added to it later misses
     * nothing that was sent after this object was built.
     *
     * <p>In the group's name, characters of the subscription's name other than ASCII letters, digits, underscores
     * and hyphens are escaped, as in {@code my%20mail}. Records of aborted transactions are left out. An instance that
     * cannot reach the brokers for a session's length starts no event until the group has confirmed its partitions.
     *
     * @param group the same on all instances of a service, which must also share their dead-letter queue
     * @throws IllegalStateException if the bus's dead-letter queue is not durable
     * @throws EventBusException if the Kafka client rejects its settings
     * @throws BusClosedException if this or the bus is closed
     */
    public synchronized KafkaFeed feed(String group, EventBus bus) {
        checkOpen();
        KafkaFeed feed =
                new KafkaFeed(topic, Checks.notBlank(group, "group"), Checks.notNull(bus, "bus"), feedSettings, built);
        feeds.removeIf(KafkaFeed::hasEnded);
        feeds.add(feed);
        return feed;
    }

    /** Closes the feeds, then waits up to 30 s for the publisher to finish the calls that it has taken. */
    @Override
    public void close() {
        List<KafkaFeed> open;
        synchronized (this) {
            closed = true;
            open = List.copyOf(feeds);
        }
        open.forEach(KafkaFeed::stop);
        open.forEach(KafkaFeed::close);
        KafkaPublisher started = startedPublisher();
        if (started != null) {
            started.close();
        }
    }

    private synchronized @Nullable KafkaPublisher startedPublisher() {
        return publisher;
    }

    @GuardedBy("this")
    private void checkOpen() {
        if (closed) {
            throw new BusClosedException("The connection to " + topic + " is closed");
        }
    }

    /** Collects the settings. A Kafka setting that would break a guarantee is refused by name, at the call. Not thread-safe. */
    public static final class Builder {
        private static final Pattern TOPIC_NAME = Pattern.compile("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,249}");

        private final List<HeaderPropagator> headers = new ArrayList<>();
        private ClientSettings settings = ClientSettings.NONE;
        private @Nullable String topic;
        private @Nullable EventCodec codec;
        private @Nullable URI source;
        private Predicate<String> skippable = type -> false;
        private int maxInFlight = 1024;
        private Duration grace = Duration.ofSeconds(2);
        private Duration youth = Duration.ofMinutes(1);
        private Duration tending = Duration.ofMillis(500);

        private Builder() {}

        /** Sets the brokers to ask first, as {@code host:port} with commas between. */
        @CanIgnoreReturnValue
        public Builder bootstrapServers(String servers) {
            return property(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, Checks.notBlank(servers, "bootstrapServers"));
        }

        /** Names the topic, which must exist unless the broker creates topics by itself. */
        @CanIgnoreReturnValue
        public Builder topic(String name) {
            if (!TOPIC_NAME.matcher(Checks.notNull(name, "topic")).matches()) {
                throw new IllegalArgumentException(
                        "topic must be 1 to 249 letters, digits, '.', '_' and '-', but is '" + Text.line(name) + "'");
            }
            topic = name;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder codec(EventCodec codec) {
            this.codec = Checks.notNull(codec, "codec");
            return this;
        }

        /** Sets the CloudEvents {@code source} of what is published. Default: a slash and the topic's name. */
        @CanIgnoreReturnValue
        public Builder source(URI source) {
            Checks.notBlank(Checks.notNull(source, "source").toString(), "source");
            this.source = source;
            return this;
        }

        /**
         * Adds a propagator whose headers go with each event that is given to the publisher. Events from the outbox keep the
         * headers that they were stored with. To restore headers around handlers, give the bus a propagator.
         */
        @CanIgnoreReturnValue
        public Builder headers(HeaderPropagator propagator) {
            headers.add(Checks.notNull(propagator, "propagator"));
            return this;
        }

        /** Makes feeds count and skip each record whose type the codec does not know. Default: it is a dead letter. */
        @CanIgnoreReturnValue
        public Builder skipUnknownTypes() {
            return skipUnknownTypes(type -> true);
        }

        /** As {@link #skipUnknownTypes()}, but only for the unknown types that match. */
        @CanIgnoreReturnValue
        public Builder skipUnknownTypes(Predicate<String> types) {
            skippable = Checks.notNull(types, "types");
            return this;
        }

        /**
         * Sets how many unsettled events a subscription may hold of each partition. A large event counts once for each 4 KB.
         * Default: 1,024.
         */
        @CanIgnoreReturnValue
        public Builder maxInFlight(int events) {
            maxInFlight = Checks.atLeast(1, events, "maxInFlight");
            return this;
        }

        /**
         * Sets how long a feed that gives up a partition waits for the events that have started. Those not settled by
         * then come again, to the next owner. The group's rebalance waits as well. Default: 2 s.
         */
        @CanIgnoreReturnValue
        public Builder handoverGrace(Duration limit) {
            grace = Checks.notNegative(limit, "handoverGrace");
            return this;
        }

        /** For tests, which cannot wait for a minute. */
        @CanIgnoreReturnValue
        Builder youth(Duration youth) {
            this.youth = youth;
            return this;
        }

        /** For tests, most of which wait for a commit. */
        @CanIgnoreReturnValue
        Builder tending(Duration interval) {
            tending = interval;
            return this;
        }

        /**
         * Passes a setting, such as {@code security.protocol}, to both the producer and the consumers.
         *
         * <p>Some defaults differ from Kafka's: {@code linger.ms} is 0, {@code fetch.max.wait.ms} is 100, and {@code
         * max.block.ms} and {@code delivery.timeout.ms} are 30 s. Under the classic group protocol {@code
         * session.timeout.ms} is 10 s, {@code heartbeat.interval.ms} is 1 s, and the assignor is a cooperative one that
         * prefers newer versions of a subscription.
         */
        @CanIgnoreReturnValue
        public Builder property(String name, Object value) {
            return producerProperty(name, value).consumerProperty(name, value);
        }

        /** Passes each entry of a map or a {@link java.util.Properties}, as {@link #property} does. */
        @CanIgnoreReturnValue
        public Builder properties(Map<?, ?> properties) {
            Checks.notNull(properties, "properties").forEach((name, value) -> property(name.toString(), value));
            return this;
        }

        /** As {@link #property}, for the producer alone. */
        @CanIgnoreReturnValue
        public Builder producerProperty(String name, Object value) {
            settings = settings.withProducer(name, value);
            return this;
        }

        /** As {@link #property}, for the consumers alone. */
        @CanIgnoreReturnValue
        public Builder consumerProperty(String name, Object value) {
            settings = settings.withConsumer(name, value);
            return this;
        }

        /**
         * Opens no connection yet.
         *
         * @throws IllegalStateException if the servers, the topic or the codec are missing
         */
        public KafkaEvents build() {
            String servers = required(settings.servers(), "bootstrapServers");
            String name = required(topic, "topic");
            RecordFormat format = new RecordFormat(
                    name, source != null ? source.toASCIIString() : "/" + name, required(codec, "codec"), skippable);
            return new KafkaEvents(
                    new Topic(name, servers, settings, format),
                    new FeedSettings(maxInFlight, grace, youth, tending),
                    List.copyOf(headers));
        }

        private static <T> T required(@Nullable T value, String method) {
            if (value == null) {
                throw new IllegalStateException("KafkaEvents needs " + method + "(…)");
            }
            return value;
        }
    }
}
