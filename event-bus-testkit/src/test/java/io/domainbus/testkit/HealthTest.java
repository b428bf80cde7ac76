package io.domainbus.testkit;

import static io.domainbus.Health.Problem.Kind.BEHIND;
import static io.domainbus.Health.Problem.Kind.HOLDING_LETTERS;
import static io.domainbus.Health.Problem.Kind.HUNG;
import static io.domainbus.Health.Problem.Kind.MISSED_EVENTS;
import static io.domainbus.Health.Problem.Kind.OUT_OF_TOUCH;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.testkit.TodoEvent.created;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.Health;
import io.domainbus.Health.Lag;
import io.domainbus.Health.OfSource;
import io.domainbus.Health.OfSubscription;
import io.domainbus.Health.Problem;
import io.domainbus.Registration;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class HealthTest {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final TestEventBus bus = TestEventBus.create();
    private final Clock clock = bus.scheduler().clock();
    private final Logger logger = (Logger) LoggerFactory.getLogger(Health.class);
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();
    private final CompletableFuture<Void> gate = new CompletableFuture<>();

    @BeforeEach
    void listen() {
        log.start();
        logger.setLevel(Level.INFO);
        logger.addAppender(log);
    }

    @AfterEach
    void stopListening() {
        logger.detachAppender(log);
        logger.setLevel(null);
    }

    @Test
    void aCallIsHungAfterThirtySecondsAndItsSiblingStaysWell() {
        bus.subscribeAsync(DomainEvent.class, named("mail"), event -> gate);
        bus.subscribeAll(named("search"), event -> {});
        Instant start = clock.instant();
        DomainEvent first = occurring(clock);
        bus.publishAll(List.of(first, occurring(clock)));

        bus.advance(Duration.ofSeconds(29));
        assertThat(bus.health().isWell()).isTrue();
        bus.advance(SECOND);

        assertThat(of("mail").problems()).map(Problem::kind).containsExactly(HUNG, BEHIND);
        assertThat(of("mail").problems()).allSatisfy(problem -> {
            assertThat(problem.since()).isEqualTo(start);
            assertThat(problem.reason()).contains(first.eventId().toString());
        });
        assertThat(of("mail").lag()).isEqualTo(new Lag(2, Duration.ofSeconds(30)));
        assertThat(of("search").isWell()).isTrue();
        assertThat(of("search").position()).isEqualTo(2);

        gate.complete(null);
        assertThat(bus.health().isWell()).isTrue();
    }

    @Test
    void oneThatKeepsRetryingIsBehindAndNamesTheError() {
        bus.subscribeAll(named("mail").retry(RetryPolicy.fixed(Duration.ofSeconds(7), 100)), event -> {
            throw new IOException("no route");
        });
        bus.publish(occurring(clock));

        bus.advance(MINUTE);

        assertThat(of("mail").problems()).singleElement().satisfies(problem -> {
            assertThat(problem.kind()).isEqualTo(BEHIND);
            assertThat(problem.reason()).contains("1 event behind", "60 s ago", "no route");
        });
    }

    @Test
    void anEventThatOccurredLongAgoHasNotWaitedLong() {
        bus.subscribeAsync(DomainEvent.class, named("import"), event -> gate);
        bus.advance(MINUTE);
        assertThat(bus.health().isWell()).isTrue();

        bus.publish(occurring(Clock.offset(clock, Duration.ofDays(-400))));

        assertThat(of("import").isWell()).isTrue();
        assertThat(of("import").lag().time()).isEqualTo(Duration.ofDays(400));
    }

    @Test
    void lettersCountAtOnceAndOnlyWhileTheyWaitAndEachChangeIsLoggedOnce() {
        AtomicBoolean down = new AtomicBoolean(true);
        Subscription mail = bus.subscribeAll(named("mail\nERROR").retry(RetryPolicy.none()), event -> {
            if (down.get()) {
                throw new IOException("down");
            }
        });
        Instant start = clock.instant();
        bus.publish(created("a"));
        assertThat(of(mail.name()).letters()).isOne();
        bus.advance(SECOND);
        bus.publish(created("b"));

        assertThat(of(mail.name()).problems())
                .containsExactly(new Problem(HOLDING_LETTERS, start, "It holds 2 dead letters"));

        down.set(false);
        mail.redriveAll();
        assertThat(of(mail.name()).letters()).isZero();
        assertThat(bus.health().isWell()).isTrue();
        assertThat(log.list)
                .map(line -> line.getLevel() + " " + line.getFormattedMessage())
                .containsExactly(
                        "WARN Subscription 'mail\\nERROR' is unwell. It holds 1 dead letter (since " + start + ").",
                        "INFO Subscription 'mail\\nERROR' is well again");
    }

    @Test
    void aSourceThatFailsKeepsItsLastFiguresAndCountsOnlyIfThatLasts() {
        AtomicBoolean down = new AtomicBoolean();
        Lag backlog = new Lag(3, SECOND);
        Registration watching = bus.watch(() -> {
            if (down.get()) {
                throw new IllegalStateException("connection refused");
            }
            return new Health(
                    List.of(), List.of(new OfSource(OfSource.Kind.OUTBOX, "o", List.of(), backlog, Optional.empty())));
        });
        assertThat(bus.health().isWell()).isTrue();
        Instant start = clock.instant();

        down.set(true);
        assertThat(bus.health().isWell()).isTrue();
        bus.advance(MINUTE);

        OfSource source = bus.health().sources().get(0);
        assertThat(source.backlog()).isEqualTo(backlog);
        assertThat(source.problems())
                .containsExactly(new Problem(
                        OUT_OF_TOUCH, start, "It fails: java.lang.IllegalStateException: connection refused"));
        down.set(false);
        assertThat(bus.health().isWell()).isTrue();
        watching.close();
        assertThat(bus.health().sources()).isEmpty();
    }

    @Test
    void aLossIsShownForAnHour() {
        Problem loss = new Problem(MISSED_EVENTS, clock.instant(), "3 are gone");
        bus.watch(() -> elsewhere(List.of(loss), 0));

        assertThat(of("far").problems()).containsExactly(loss);
        bus.advance(Duration.ofHours(1));
        assertThat(of("far").isWell()).isTrue();
    }

    @Test
    void thePositionDoesNotJumpWhenASubscriptionMoves() {
        AtomicLong there = new AtomicLong(5_000);
        bus.watch(() -> elsewhere(List.of(), there.get()));
        bus.subscribeAll(named("far"), event -> {});
        assertThat(of("far").position()).isZero();

        there.addAndGet(7);
        assertThat(of("far").position()).isEqualTo(7);
        there.set(0);
        bus.publish(created("a"));
        assertThat(of("far").position()).isEqualTo(8);
        there.set(6_000);
        assertThat(of("far").position()).isEqualTo(8);
    }

    @Test
    void theManualsProgramReportsEachProblem() {
        List<String> alerts = new ArrayList<>();
        bus.subscribeAll(named("mail").retry(RetryPolicy.none()), event -> {
            throw new IOException("down");
        });
        bus.publish(created("a"));

        Health health = bus.health();
        health.parts()
                .forEach(part -> part.problems()
                        .forEach(problem -> alerts.add(part.name() + " is " + problem.kind() + " since "
                                + problem.since() + ": " + problem.reason())));
        int status = health.isWell() ? 200 : 503;

        assertThat(status).isEqualTo(503);
        assertThat(alerts)
                .containsExactly("mail is HOLDING_LETTERS since " + clock.instant() + ": It holds 1 dead letter");
    }

    private static Health elsewhere(List<Problem> problems, long position) {
        return new Health(
                List.of(new OfSubscription("far", problems, Lag.NONE, 0, Optional.of("other"), position)), List.of());
    }

    private static DomainEvent occurring(Clock clock) {
        return new TodoEvent.TodoArchived(EventMetadata.of("a", 1, clock));
    }

    private OfSubscription of(String name) {
        return bus.health().subscription(name).orElseThrow();
    }

    @Test
    void theLettersOfAClosedSubscriptionCountUntilItsNameIsBack() {
        Subscription mail = bus.subscribeAll(named("mail").retry(RetryPolicy.none()), event -> {});
        bus.failNext("mail", 1);
        bus.publish(created("a"));
        mail.close();

        assertThat(of("mail").letters()).isOne();
        assertThat(of("mail").problems()).map(Problem::kind).containsExactly(Problem.Kind.LETTERS_LEFT);

        Registration reportedElsewhere = bus.watch(() -> Health.NONE);
        assertThat(bus.health().subscriptions()).isEmpty();
        reportedElsewhere.close();

        Subscription again = bus.subscribeAll(named("mail"), event -> {});
        assertThat(bus.health().parts().flatMap(part -> part.problems().stream()))
                .map(Problem::kind)
                .containsExactly(HOLDING_LETTERS);
        again.redriveAll();
        assertThat(bus.health().isWell()).isTrue();
    }
}
