package io.domainbus.micrometer;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.BusScenario;
import io.domainbus.contract.OrderEvent;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.core.JdkEventBus;
import io.domainbus.core.RealTime;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler.FirstMatchingCompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With Micrometer's bridge to OpenTelemetry, set up as Spring Boot does it. */
final class EventBusTracingTest extends BusScenario {
    private final InMemorySpanExporter spans = InMemorySpanExporter.create();
    private final ObservationRegistry observations = ObservationRegistry.create();
    private final EventBus bus;

    EventBusTracingTest() {
        super(new RealTime());
        Tracer otel = SdkTracerProvider.builder()
                .addSpanProcessor(SimpleSpanProcessor.create(spans))
                .build()
                .get("test");
        var tracer = new OtelTracer(otel, new OtelCurrentTraceContext(), event -> {});
        var propagator = new OtelPropagator(ContextPropagators.create(W3CTraceContextPropagator.getInstance()), otel);
        observations
                .observationConfig()
                .observationHandler(new FirstMatchingCompositeObservationHandler(
                        new PropagatingSenderTracingObservationHandler<>(tracer, propagator),
                        new PropagatingReceiverTracingObservationHandler<>(tracer, propagator),
                        new DefaultTracingObservationHandler(tracer)));

        EventBusTracing tracing = new EventBusTracing(observations);
        EventBus bus =
                JdkEventBus.builder().headers(tracing).interceptor(tracing).build();
        this.bus = closedAfterTheTest(bus);
    }

    /** Publishes inside a request's span, and returns that trace's id. */
    private String request(DomainEvent event) {
        return Observation.createNotStarted("request", observations).observe(() -> {
            bus.publish(event);
            return Span.current().getSpanContext().getTraceId();
        });
    }

    private List<SpanData> attempts() {
        return spans.getFinishedSpanItems().stream()
                .filter(span -> span.getName().startsWith("handle"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eachAttemptIsASpanOfThePublishersTraceAlsoInARedrive(boolean async) {
        probe.failTimes("a1", 3);
        SubscriptionOptions options = named("mail").retry(QUICKLY);
        Subscription mail = async
                ? bus.subscribeAsync(Placed.class, options, probe::handleAsync)
                : bus.subscribe(Placed.class, options, probe::handle);
        String first = request(event("a1"));
        String second = request(event("a2"));
        await(bus.whenIdle());

        await(mail.redrive("a"));

        assertThat(attempts()).map(SpanData::getTraceId).containsExactly(first, first, first, first, second);
        assertThat(attempts())
                .map(span -> span.getAttributes().get(AttributeKey.stringKey("attempt"))
                        + (span.getStatus().getStatusCode() == StatusCode.ERROR ? " failed" : ""))
                .containsExactly("1 failed", "2 failed", "3 failed", "4", "1");
    }

    @Test
    void followUpsAndInlineCallsStayInTheTrace() {
        bus.subscribe(Placed.class, named("billing"), event -> bus.publish(OrderEvent.paid("a", 2)));
        bus.subscribe(Paid.class, named("totals").inline(), event -> {});
        bus.subscribe(Paid.class, named("mail"), event -> {});

        String trace = request(event("a1"));
        await(bus.whenIdle());

        assertThat(attempts()).hasSize(3).map(SpanData::getTraceId).containsOnly(trace);
    }

    @Test
    void anAsyncAttemptsSpanLastsUntilItsStageEnds() {
        bus.subscribeAsync(Placed.class, probe.hold("a1")::handleAsync);
        request(event("a1"));
        awaitStarted(probe, "a1");
        linger();
        assertThat(attempts()).isEmpty();

        probe.releaseAll();

        eventually(() -> assertThat(attempts()).hasSize(1));
    }
}
