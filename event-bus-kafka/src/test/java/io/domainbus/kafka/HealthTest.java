package io.domainbus.kafka;

import static io.domainbus.Health.Problem.Kind.BEHIND;
import static io.domainbus.Health.Problem.Kind.HUNG;
import static io.domainbus.Health.Problem.Kind.OUT_OF_TOUCH;
import static io.domainbus.Health.Problem.Kind.WITHOUT_HOLDER;
import static io.domainbus.SubscriptionOptions.named;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.Health;
import io.domainbus.Health.Problem;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the bus's health says of a feed and its subscriptions. */
class HealthTest extends BrokerTest {
    private EventBus bus;

    @BeforeEach
    void startBus() throws Exception {
        createTopic(1);
        bus = closing(busBuilder(Step.CODEC).unwellAfter(Duration.ofMillis(200)).build());
    }

    @Test
    void theLagOfAHungSubscriptionGrowsThoughItReadsNoMore() throws Exception {
        bus.subscribe(Step.class, named("mail"), event -> gate.await());
        KafkaFeed feed = feed(builder().maxInFlight(32), bus);
        append(Step.rounds(100, 1, 2));
        eventually(() -> assertThat(feed.stats().paused()).isNotEmpty());

        append(Step.rounds(100, 3, 3));

        eventually(() -> assertThat(mail().lag().events()).isEqualTo(300));
        eventually(() -> assertThat(mail().problems()).map(Problem::kind).containsExactly(HUNG, BEHIND));
        gate.countDown();
        eventually(() -> assertThat(mail().lag().events()).isZero());
        eventually(() -> assertThat(bus.health().isWell()).isTrue());
        assertThat(bus.health().sources().get(0)).satisfies(source -> {
            assertThat(source.name()).isEqualTo(topic);
            assertThat(source.lastHeard()).isPresent();
        });
    }

    @Test
    void withoutABrokerTheFeedIsOutOfTouchAndNobodyReads() throws Exception {
        broker.stop();
        feed(bus);
        bus.subscribe(Step.class, named("mail"), event -> {});

        eventually(() -> assertThat(bus.health().parts().flatMap(part -> part.problems().stream()))
                .map(Problem::kind)
                .containsExactly(WITHOUT_HOLDER, OUT_OF_TOUCH));
        broker.resume();
        eventually(() -> assertThat(bus.health().isWell()).isTrue());
    }

    @Test
    void anOffsetThatStandsStillIsReportedWithTheReason() throws Exception {
        append(List.of(Step.of("a", 1), Step.of("stuck", 1)));
        bus.subscribe(Step.class, named("mail"), event -> {
            if (event.aggregateId().equals("stuck")) {
                gate.await();
            }
        });

        feed(bus);

        eventually(() -> assertThat(mail().problems())
                .filteredOn(problem -> problem.kind() == BEHIND)
                .anyMatch(problem -> problem.reason().matches("It is 1 event behind.*'stuck'.*")));
    }

    @Test
    void anInstanceThatIsLeftWithoutAPartitionIsWellButOneWithoutATopicIsNot() {
        KafkaFeed owner = feed(bus(event -> {}));
        eventually(() -> assertThat(owner.stats().partitions()).hasSize(1));
        bus.subscribe(Step.class, named("steps"), event -> {});
        EventBus astray = closing(
                busBuilder(Step.CODEC).unwellAfter(Duration.ofMillis(200)).build());
        astray.subscribe(Step.class, named("steps"), event -> {});
        KafkaEvents.Builder shortSession =
                builder().consumerProperty("heartbeat.interval.ms", 100).consumerProperty("session.timeout.ms", 1000);

        feed(shortSession, bus);
        closing(shortSession.topic(topic + "-missing").build()).feed(group + "-astray", astray);

        Awaitility.await()
                .during(Duration.ofSeconds(2)) // longer than a session
                .atMost(PATIENCE)
                .untilAsserted(() -> assertThat(problems(bus)).isEmpty());
        eventually(() -> assertThat(problems(astray)).containsExactly(WITHOUT_HOLDER));
    }

    private Health.OfSubscription mail() {
        return bus.health().subscription("mail").orElseThrow();
    }
}
