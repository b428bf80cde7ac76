package io.domainbus.kafka.feed;

import io.domainbus.support.LogThrottle;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.Metric;
import org.jspecify.annotations.Nullable;

/** Says when the brokers have stopped answering. To its caller, a consumer without a broker only seems to be idle. */
final class Silence {
    private static final Duration FIRST_WARNING = Duration.ofSeconds(10);
    private static final Duration BETWEEN_WARNINGS = Duration.ofMinutes(1);

    private final Consumer<?, ?> consumer;
    private final Seat seat;
    private @Nullable Object answers = 0.0;
    private long lastHeard = System.nanoTime();
    private @Nullable LogThrottle warnings;

    Silence(Consumer<?, ?> consumer, Seat seat) {
        this.consumer = consumer;
        this.seat = seat;
    }

    void check() {
        Object total = countAnswers();
        Duration quiet = Duration.ofNanos(System.nanoTime() - lastHeard);
        if (!Objects.equals(total, answers)) {
            if (warnings != null) {
                seat.log.info("has heard from a broker again");
            }
            answers = total;
            seat.lastHeard = Instant.now();
            lastHeard = System.nanoTime();
            warnings = null;
        } else if (quiet.compareTo(FIRST_WARNING) >= 0) {
            warnings = warnings != null ? warnings : new LogThrottle(1, BETWEEN_WARNINGS);
            if (warnings.admit(System.nanoTime()) != null) {
                seat.log.warn("has had no answer from a broker for " + quiet.toSeconds() + " s, and keeps trying");
            }
        }
    }

    private @Nullable Object countAnswers() {
        return consumer.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals("response-total")
                        && metric.metricName().group().equals("consumer-metrics"))
                .map(Metric::metricValue)
                .findAny()
                .orElse(null);
    }
}
