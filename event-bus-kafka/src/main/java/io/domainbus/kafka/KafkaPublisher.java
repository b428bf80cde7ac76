package io.domainbus.kafka;

import static java.util.Objects.requireNonNull;

import io.domainbus.BusClosedException;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventBusException;
import io.domainbus.EventPublisher;
import io.domainbus.HeaderPropagator;
import io.domainbus.UndecodableEvent;
import io.domainbus.kafka.client.Topic;
import io.domainbus.kafka.send.Call;
import io.domainbus.kafka.send.Sender;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.EnvelopeSink;
import io.domainbus.spi.HeaderCapture;
import io.domainbus.support.Checks;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;

/**
 * Writes events to a topic, for application services and for the outbox relay. Safe to call from any thread.
 *
 * <p>An aggregate's next record is sent only when the broker has stored the one before, so none overtakes one that fails;
 * different aggregates travel together. A record fails when the broker rejects it or gives no answer for 30 s, and those
 * waiting behind it fail with it. A call with a bad event sends nothing. One that fails later may have stored the first
 * events of each of its aggregates, so repeat it with the same event ids, or publish through the outbox.
 */
public final class KafkaPublisher implements EventPublisher, EnvelopeSink {
    private final Topic topic;
    private final List<HeaderPropagator> propagators;
    private final Sender sender;

    KafkaPublisher(Topic topic, List<HeaderPropagator> propagators) {
        this.propagators = propagators;
        this.topic = topic;
        sender = new Sender(topic);
    }

    /**
     * Returns once the broker has stored the events. It blocks, so on an event loop use {@link #publishAndSettle}.
     *
     * @throws IllegalArgumentException if an event cannot be encoded
     * @throws BusClosedException if the publisher is closed
     * @throws EventBusException if an event could not be stored, or the thread was interrupted; it stays interrupted
     */
    @Override
    public void publishAll(List<? extends DomainEvent> events) {
        if (sender.isCurrentThread()) {
            throw new IllegalStateException("publish would wait for its own thread, in a continuation of"
                    + " publishAndSettle: call publishAndSettle here too");
        }
        try {
            send(events, HeaderCapture.of(propagators), true).get();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new EventBusException(
                    "Interrupted while waiting for " + topic + "; the events may still be stored", interrupted);
        } catch (ExecutionException failed) {
            EventBusException failure = (EventBusException) requireNonNull(failed.getCause());
            failure.fillInStackTrace(); // the caller's, in place of the sender's
            throw failure;
        }
    }

    /**
     * {@inheritDoc}
     *
     * <p>After a failure, the aggregate's later events are refused until the failed one is offered again, or for 30 s:
     * a caller that has not heard of it yet cannot overtake it. A call is also refused while 64 MB of events are waiting.
     * The stage completes on the publisher's one thread, so do not block in its continuations.
     *
     * @throws IllegalArgumentException if an event cannot be encoded
     */
    @Override
    public CompletionStage<Void> publishAndSettle(List<? extends DomainEvent> events) {
        return send(events, HeaderCapture.of(propagators), false);
    }

    /** Sends a stored event with the bytes and the headers that it has, whether or not the codec knows its type. */
    @Override
    public CompletionStage<Void> forward(Envelope envelope) {
        DomainEvent asStored = new UndecodableEvent(envelope.encoded(), "it is only passed on");
        return send(List.of(asStored), envelope.headers(), false);
    }

    void close() {
        sender.close(EventBus.DEFAULT_GRACE);
    }

    private CompletableFuture<Void> send(
            List<? extends DomainEvent> events, Map<String, String> headers, boolean callerWaits) {
        Call call = new Call(callerWaits);
        for (DomainEvent event : Checks.notNull(events, "events")) {
            Checks.notNull(Checks.notNull(event, "event").metadata(), "metadata");
            call.add(event, topic.format().write(event, headers));
        }
        sender.submit(call);
        return call.stage;
    }
}
