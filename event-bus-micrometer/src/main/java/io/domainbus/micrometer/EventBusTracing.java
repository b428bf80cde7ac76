package io.domainbus.micrometer;

import io.domainbus.DomainEvent;
import io.domainbus.HandlerInterceptor;
import io.domainbus.HeaderPropagator;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Checks;
import io.domainbus.support.Failures;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/**
 * Continues a publisher's trace in its handlers, through retries, dead letters and redrive. Give the same instance to a
 * bus's builder twice, as {@code headers(tracing).interceptor(tracing)}. Safe to use from any thread.
 *
 * <p>Each publishing call is an observation {@code domainbus.publish}, into whose headers the registry's tracer writes
 * the trace. Each attempt is an observation {@code domainbus.handle}, which the tracer starts from those headers.
 *
 * <p>An attempt is tagged {@code subscription}, and its span also has {@code event}, {@code event.id}, {@code
 * aggregate.id} and {@code attempt}. The span of an async attempt lasts until its stage ends.
 */
public final class EventBusTracing implements HeaderPropagator, HandlerInterceptor {
    private final ObservationRegistry registry;

    public EventBusTracing(ObservationRegistry registry) {
        this.registry = Checks.notNull(registry, "registry");
    }

    @Override
    public void capture(Map<String, String> headers) {
        SenderContext<Map<String, String>> context =
                new SenderContext<>((carrier, name, value) -> headers.put(name, value), Kind.PRODUCER);
        context.setCarrier(headers);
        Observation.start("domainbus.publish", () -> context, registry).stop();
    }

    /** The attempt's observation is what restores the trace. */
    @Override
    public AutoCloseable restore(Map<String, String> headers) {
        return () -> {};
    }

    @Override
    @SuppressWarnings("try") // the scope is only there to be closed
    public CompletionStage<?> intercept(Invocation invocation) throws Exception {
        Observation attempt = observationOf(invocation).start();
        CompletionStage<?> stage;
        try (Observation.Scope scope = attempt.openScope()) {
            stage = invocation.proceed();
        } catch (Exception | Error failure) {
            attempt.error(failure).stop();
            throw failure;
        }
        return stage.whenComplete(
                (done, failure) -> (failure == null ? attempt : attempt.error(Failures.unwrap(failure))).stop());
    }

    /** An inline call has no headers, and is a child of whatever its publisher is observing. */
    private Observation observationOf(Invocation invocation) {
        ReceiverContext<Map<String, String>> received = new ReceiverContext<>(Map::get, Kind.CONSUMER);
        received.setCarrier(invocation.headers());
        Observation.Context context = invocation.headers().isEmpty() ? new Observation.Context() : received;
        DomainEvent event = invocation.event();
        return Observation.createNotStarted("domainbus.handle", () -> context, registry)
                .contextualName("handle " + invocation.subscription())
                .lowCardinalityKeyValue("subscription", invocation.subscription())
                .highCardinalityKeyValue("event", EventNames.of(event))
                .highCardinalityKeyValue("event.id", event.eventId().toString())
                .highCardinalityKeyValue("aggregate.id", event.aggregateId())
                .highCardinalityKeyValue("attempt", Integer.toString(invocation.attempt()));
    }
}
