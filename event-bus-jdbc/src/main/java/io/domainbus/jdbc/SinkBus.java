package io.domainbus.jdbc;

import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.EventSink;
import io.domainbus.HeaderPropagator;
import io.domainbus.RetryPolicy;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.JdkEventBus;
import io.domainbus.core.support.JdkScheduler;
import io.domainbus.spi.Backoff;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.EnvelopeSink;
import io.domainbus.support.Relaying;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * Makes a sink one more subscription, on a bus of its own. The bus keeps each aggregate's order, and repeats a call that fails
 * until it succeeds.
 */
final class SinkBus {
    private static final RetryPolicy FOR_EVER =
            RetryPolicy.exponential(Backoff.after(1), Integer.MAX_VALUE).maxDelay(Backoff.after(Integer.MAX_VALUE));

    private final JdkScheduler daemons = new JdkScheduler(true);
    private final EventBus bus;

    SinkBus(String name, EventSink sink, int maxInFlight, DeadLetterQueue letters, List<HeaderPropagator> headers) {
        JdkEventBus.Builder builder = JdkEventBus.builder().scheduler(daemons).deadLetters(letters);
        headers.forEach(builder::headers);
        bus = builder.build();
        bus.subscribeAsync(
                DomainEvent.class,
                SubscriptionOptions.named(name).concurrency(maxInFlight).retry(FOR_EVER),
                event -> Relaying.call(() -> forward(event, sink)));
    }

    /** Hides an event from the bus, which would make a letter of one that cannot be decoded. */
    static Envelope wrap(Envelope stored) {
        return new Envelope(
                stored.stream(), stored.position(), stored.encoded(), stored.headers(), () -> new Relayed(stored));
    }

    EventBus bus() {
        return bus;
    }

    /** Cancels the calls that are still under way. */
    CompletionStage<Void> close() {
        return bus.closeAsync(Duration.ZERO).thenRun(daemons::close);
    }

    /** A letter that is stored under the name comes as it is. */
    private static CompletionStage<Void> forward(DomainEvent event, EventSink sink) {
        if (!(event instanceof Relayed relayed)) {
            return sink.publishAndSettle(List.of(event));
        }
        return sink instanceof EnvelopeSink raw
                ? raw.forward(relayed.stored)
                : sink.publishAndSettle(List.of(relayed.stored.event()));
    }

    private record Relayed(Envelope stored) implements DomainEvent {
        @Override
        public EventMetadata metadata() {
            return stored.encoded().metadata();
        }
    }
}
