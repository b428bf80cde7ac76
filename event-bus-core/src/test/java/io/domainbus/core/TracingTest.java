package io.domainbus.core;

import static io.domainbus.SubscriptionOptions.named;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.ContextPropagator;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventHandler;
import io.domainbus.core.annotation.TodoEvent;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanId;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.testing.junit5.OpenTelemetryExtension;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TracingTest {
    @RegisterExtension
    static final OpenTelemetryExtension TELEMETRY = OpenTelemetryExtension.create();

    private final Tracer tracer = TELEMETRY.getOpenTelemetry().getTracer("test");

    private static EventBus tracedBus() {
        ContextPropagator tracing = () -> {
            Context context = Context.current();
            return context == Context.root() ? null : context::makeCurrent;
        };
        EventBus bus = JdkEventBus.builder().propagator(tracing).build();
        return bus;
    }

    @ParameterizedTest(name = "async: {0}")
    @ValueSource(booleans = {false, true})
    @SuppressWarnings("try") // the scope is only there to be closed
    void aTraceCrossesARetryAndAFollowUpAndNotTheNextEvent(boolean async) {
        Span request = tracer.spanBuilder("request").startSpan();
        AtomicInteger attempts = new AtomicInteger();
        try (EventBus bus = tracedBus()) {
            EventHandler<DomainEvent> mail = event -> {
                int attempt = attempts.incrementAndGet();
                tracer.spanBuilder("attempt " + attempt).startSpan().end();
                if (attempt == 1) {
                    throw new IOException("down");
                } else if (attempt == 2) {
                    bus.publish(TodoEvent.deleted());
                }
            };
            if (async) {
                bus.subscribeAsync(DomainEvent.class, named("mail"), event -> {
                    mail.handle(event);
                    return CompletableFuture.completedStage(null);
                });
            } else {
                bus.subscribeAll(named("mail"), mail);
            }

            try (Scope scope = request.makeCurrent()) {
                bus.publish(TodoEvent.created());
            }
            bus.whenIdle().toCompletableFuture().join();
            bus.publish(TodoEvent.completed());
        }

        List<SpanData> spans = TELEMETRY.getSpans();
        String parent = request.getSpanContext().getSpanId();
        assertThat(spans)
                .extracting(SpanData::getParentSpanId)
                .containsExactly(parent, parent, parent, SpanId.getInvalid());
        assertThat(spans.subList(0, 3))
                .extracting(SpanData::getTraceId)
                .containsOnly(request.getSpanContext().getTraceId());
    }
}
