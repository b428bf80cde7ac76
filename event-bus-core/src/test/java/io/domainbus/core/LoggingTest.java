package io.domainbus.core;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.label;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.domainbus.BusObserver;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.BusScenario;
import io.domainbus.contract.Events;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.OrderEvent.Shipped;
import io.domainbus.core.support.EventLog;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** What the bus logs, and the MDC that its handlers log with. */
final class LoggingTest extends BusScenario {
    private final Logger logger = (Logger) LoggerFactory.getLogger("io.domainbus");
    private final Queue<String> lines = new ConcurrentLinkedQueue<>();
    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent line) {
            lines.add(line.getFormattedMessage());
        }
    };

    LoggingTest() {
        super(new RealTime());
    }

    @BeforeEach
    void listen() {
        appender.start();
        logger.addAppender(appender);
    }

    @AfterEach
    void stopListening() {
        logger.detachAppender(appender);
        MDC.clear();
    }

    @Test
    void linesAboutAnEventNameItAndNeverShowItsPayload() {
        bus().subscribeAll(named("mail").retry(QUICKLY), probe.fail("order-42-1")::handle);
        DomainEvent event = new Placed(EventMetadata.of("order-42-", 1).withCorrelationId("request-7"), "secret");

        bus().publish(event);
        bus().close();

        assertThat(lines)
                .as("two retries, the dead letter, and what the close left")
                .hasSize(4);
        assertThat(lines)
                .allSatisfy(line -> assertThat(line)
                        .contains("mail", "order.placed", event.eventId().toString(), "order-42-", "request-7")
                        .doesNotContain("secret"));
    }

    @Test
    void usersTextCannotForgeALine() {
        String forged = "x\nFORGED\rFORGED\u2028FORGED\u001b[2J";
        bus().subscribeAll(named(forged).retry(QUICKLY), event -> {
            throw new IllegalStateException(forged, new IOException(forged));
        });

        bus().publish(new Shipped(EventMetadata.of(forged, 1).withCorrelationId(forged)));
        bus().close();

        assertThat(lines)
                .hasSize(4)
                .allSatisfy(line ->
                        assertThat(line).contains("FORGED").doesNotContain("\nFORGED", "\r", "\u2028", "\u001b"));
    }

    @Test
    void aFailureStormCannotFloodTheLog() {
        bus().observe(new BusObserver() {
            @Override
            public void onFailure(String subscription, DomainEvent event, Throwable error) {
                throw new IllegalStateException();
            }
        });
        Subscription mail = bus().subscribeAll(named("mail").retry(QUICKLY), event -> {
            throw new IllegalStateException("x".repeat(10_000));
        });

        IntStream.range(0, 3_000).forEach(n -> publish(n + "-1"));
        bus().close();

        assertThat(mail.stats().deadLettered()).isEqualTo(3_000);
        assertThat(lines).hasSizeBetween(2, 200).allMatch(line -> line.length() < 10_000);
    }

    @Test
    void aRefusedAsyncCallIsLoggedSinceItsCallerMayNeverLook() {
        EventBus bus = closedAfterTheTest(
                JdkEventBus.builder().publishTimeout(ofMillis(10)).build());
        bus.subscribeAll(named("mail").buffer(bounded(1)), probe.hold("x0")::handle);
        bus.publish(event("x0"));
        DomainEvent refused = event("a1");

        bus.publishAsync(refused);

        eventually(() -> assertThat(lines)
                .singleElement()
                .asString()
                .contains("mail", refused.eventId().toString()));
    }

    @Test
    void anInlineFailureOfAnAsyncCallIsLoggedToo() {
        bus().subscribeAll(named("totals").inline(), probe.fail("a1")::handle);
        DomainEvent failing = event("a1");

        bus().publishAsync(failing);

        assertThat(lines)
                .singleElement()
                .asString()
                .contains("totals", failing.eventId().toString());
    }

    @Test
    void aCallRefusedByAClosingBusIsLoggedByItsEventToo() {
        bus().subscribeAll(named("inline").inline(), event -> {});
        bus().subscribeAll(probe.hold("x0")::handle);
        publish("x0");
        bus().closeAsync(ofDays(1));
        DomainEvent refused = event("a1");

        bus().publishAsync(refused);

        assertThat(lines)
                .singleElement()
                .asString()
                .contains("closed", refused.eventId().toString());
    }

    @Test
    void aHealthyBusLogsNothing() {
        bus().subscribeAll(probe::handle);

        publish("a1");
        bus().close();

        assertThat(lines).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thePublishersMdcIsPresentOnFirstAttemptAndRetryAndAbsentForTheNextEvent(boolean async) {
        Queue<String> seen = new ConcurrentLinkedQueue<>();
        probe.failTimes("a1", 1).onEach(event -> seen.add(label(event) + " " + MDC.get("request")));
        if (async) {
            bus().subscribeAsync(Placed.class, named("mail").retry(QUICKLY), probe::handleAsync);
        } else {
            bus().subscribeAll(named("mail").retry(QUICKLY), probe::handle);
        }

        MDC.put("request", "r1");
        publish("a1");
        MDC.put("request", "r2");
        publish("a2");
        MDC.clear();
        publish("a3");
        idle();

        assertThat(seen).containsExactly("a1 r1", "a1 r1", "a2 r2", "a3 null");
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "false, 2", "true, 1"})
    void whatAHandlerLeavesOnItsThreadIsGoneForTheNextEvent(boolean async, int concurrency) {
        ClassLoader subscribers = Thread.currentThread().getContextClassLoader();
        Queue<String> seen = new ConcurrentLinkedQueue<>();
        probe.failTimes("a2", 1).onEach(event -> {
            Thread own = Thread.currentThread();
            seen.add(MDC.get("tenant") + " " + (own.getContextClassLoader() == subscribers));
            MDC.put("tenant", label(event));
            own.setContextClassLoader(new ClassLoader() {});
        });
        SubscriptionOptions options = named("mail").concurrency(concurrency).retry(QUICKLY);
        if (async) {
            bus().subscribeAsync(Placed.class, options, probe::handleAsync);
        } else {
            bus().subscribeAll(options, probe::handle);
        }

        bus().publishAll(Events.events("a1", "b1", "a2", "b2", "a3"));
        idle();

        assertThat(seen).hasSize(6).containsOnly("null true");
    }

    @Test
    void eachAcceptedEventHasADebugLine() {
        bus().subscribeAll(probe::handle);
        DomainEvent single = new Placed(EventMetadata.of("order-42", 1), "secret");
        logger.setLevel(Level.DEBUG);
        try {
            bus().publish(single);
            bus().publishAll(Events.events("a1", "a2"));
        } finally {
            logger.setLevel(null);
        }

        assertThat(lines)
                .hasSize(3)
                .first()
                .asString()
                .contains("order.placed", single.eventId().toString())
                .doesNotContain("secret");
    }

    @Test
    void anInlineHandlerLeavesThePublishersMdcInPlace() {
        List<String> seen = new ArrayList<>();
        bus().subscribeAll(named("inline").inline(), event -> seen.add(MDC.get("request")));
        MDC.put("request", "r1");

        publish("a1");

        assertThat(seen).containsExactly("r1");
        assertThat(MDC.get("request")).isEqualTo("r1");
    }

    @Test
    void theFirstLineAfterAStormSaysHowManyWereSkipped() {
        SteppedTime time = new SteppedTime();
        try {
            EventLog log = new EventLog(logger, "The bus", time);
            IntStream.range(0, 13).forEach(n -> log.warn(() -> "stumbled"));
            assertThat(lines).hasSize(10).last().asString().endsWith("(further lines are skipped for a while)");

            time.pass(Duration.ofSeconds(10));
            log.warn(() -> "fell");

            assertThat(lines).last().isEqualTo("The bus fell (3 lines were skipped before this one)");
        } finally {
            time.close();
        }
    }
}
