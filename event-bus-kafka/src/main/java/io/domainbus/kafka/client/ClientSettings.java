package io.domainbus.kafka.client;

import static java.util.Map.entry;

import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** The Kafka clients' settings: the user's, over our defaults, and never one that breaks a guarantee. Immutable. */
public final class ClientSettings {
    public static final ClientSettings NONE = new ClientSettings(Map.of(), Map.of());

    private static final int SEND_TIMEOUT_MILLIS = 30_000;
    private static final int SESSION_MILLIS = 10_000;
    private static final int ADMIN_TIMEOUT_MILLIS = 15_000;
    private static final String NO_VALUE = "(?!)";
    private static final Rule CODEC_DECIDES = new Rule(NO_VALUE, "the codec and the CloudEvents format fix the bytes");
    private static final String IDEMPOTENCE = "the producer must be idempotent, or its retries could reorder events";
    private static final String PARTITIONS = "an aggregate's partition must follow from its id, by Kafka's own hash";

    private static final Map<String, Rule> RULES = Map.ofEntries(
            entry("acks", new Rule("all|-1", "an event counts as stored only when every in-sync replica has it")),
            entry("enable.idempotence", new Rule("true", IDEMPOTENCE)),
            entry("retries", new Rule("[1-9]\\d*", IDEMPOTENCE)),
            entry("max.in.flight.requests.per.connection", new Rule("[1-5]", IDEMPOTENCE)),
            entry("transactional.id", new Rule(NO_VALUE, "the publisher uses no Kafka transactions")),
            entry("partitioner.class", new Rule(NO_VALUE, PARTITIONS)),
            entry("partitioner.ignore.keys", new Rule("false", PARTITIONS)),
            entry("key.serializer", CODEC_DECIDES),
            entry("value.serializer", CODEC_DECIDES),
            entry("key.deserializer", CODEC_DECIDES),
            entry("value.deserializer", CODEC_DECIDES),
            entry("group.id", new Rule(NO_VALUE, "the group is named in feed(group, bus)")),
            entry("enable.auto.commit", new Rule("false", "an offset may be committed only once it is settled")),
            entry("auto.offset.reset", new Rule("earliest", "a group without an offset must not pass over events")),
            entry("isolation.level", new Rule("read_committed", "an aborted transaction's events never happened")));

    private final Map<String, Object> producer;
    private final Map<String, Object> consumer;

    private ClientSettings(Map<String, Object> producer, Map<String, Object> consumer) {
        this.producer = producer;
        this.consumer = consumer;
    }

    public ClientSettings withProducer(String name, Object value) {
        return new ClientSettings(with(producer, name, value), consumer);
    }

    public ClientSettings withConsumer(String name, Object value) {
        return new ClientSettings(producer, with(consumer, name, value));
    }

    @Nullable
    public String servers() {
        return Objects.toString(producer.get("bootstrap.servers"), null);
    }

    Map<String, Object> producer() {
        Map<String, Object> all = new HashMap<>(producer);
        all.put("enable.idempotence", true);
        all.put("acks", "all");
        all.putIfAbsent("linger.ms", 0); // an aggregate's next record waits for this one, so lingering only slows it
        all.putIfAbsent("request.timeout.ms", SEND_TIMEOUT_MILLIS);
        all.putIfAbsent("max.block.ms", SEND_TIMEOUT_MILLIS);
        long leastAllowed = millis(all, "linger.ms") + millis(all, "request.timeout.ms");
        all.putIfAbsent("delivery.timeout.ms", String.valueOf(Math.max(SEND_TIMEOUT_MILLIS, leastAllowed)));
        return all;
    }

    Map<String, Object> consumer(@Nullable String group) {
        Map<String, Object> all = new HashMap<>(consumer);
        if (group != null) {
            all.put("group.id", group);
        } else {
            all.keySet().removeIf(name -> name.startsWith("group."));
        }
        all.put("enable.auto.commit", false);
        all.put(
                "auto.offset.reset",
                "none"); // the feed goes to the earliest record itself, and says what it has missed
        all.putIfAbsent("fetch.max.wait.ms", 100); // going back, or on after a pause, waits for the fetch under way
        all.put("isolation.level", "read_committed");
        // Under the newer protocol these are the broker's to set.
        if (plain(all.computeIfAbsent("group.protocol", name -> "classic")).equals("classic")) {
            all.putIfAbsent("partition.assignment.strategy", List.of(Versions.Assignor.class));
            all.putIfAbsent("session.timeout.ms", SESSION_MILLIS);
            all.putIfAbsent("heartbeat.interval.ms", 1_000);
        }
        return all;
    }

    /** The admin client asks on behalf of the consumers, so it connects as they do. */
    Map<String, Object> admin() {
        Map<String, Object> all = new HashMap<>(consumer);
        all.putIfAbsent("request.timeout.ms", ADMIN_TIMEOUT_MILLIS);
        all.put("default.api.timeout.ms", all.get("request.timeout.ms"));
        return all;
    }

    /** Returns for how long a group keeps a member that it does not hear from. */
    public Duration session() {
        return Duration.ofMillis(
                consumer.containsKey("session.timeout.ms") ? millis(consumer, "session.timeout.ms") : SESSION_MILLIS);
    }

    private static Map<String, Object> with(Map<String, Object> settings, String name, Object value) {
        Rule rule = RULES.get(Checks.notBlank(name, "A Kafka setting's name"));
        Checks.notNull(value, name);
        if (rule != null && !plain(value).matches(rule.allowed())) {
            throw new IllegalArgumentException(
                    "The Kafka setting " + name + "=" + Text.line(value) + " is refused: " + rule.reason());
        }
        Map<String, Object> more = new HashMap<>(settings);
        more.put(name, value);
        return more;
    }

    private static String plain(Object value) {
        return value.toString().strip().toLowerCase(Locale.ROOT);
    }

    private static long millis(Map<String, Object> settings, String name) {
        return (Long) ConfigDef.parseType(name, settings.get(name), ConfigDef.Type.LONG);
    }

    /** The values that a setting may have, as a regular expression, and why it may have no other. */
    private record Rule(String allowed, String reason) {}
}
