package io.domainbus.kafka;

import static io.domainbus.SubscriptionOptions.named;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.SubscriptionOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Where a subscription starts, and where it goes on if that place is gone. The topic begins with the versions 1 to 6. */
class StartsTest extends BrokerTest {
    private final TopicPartition partition = new TopicPartition(topic, 0);
    private EventBus bus;

    @BeforeEach
    void sixEvents() throws Exception {
        createTopic(1);
        append(Step.rounds(1, 1, 6));
        bus = bus();
    }

    @Test
    void aServiceThatIsWhollyNewStartsFromTheEarliestRecordAlsoWithANameThatComesAfterTheFeed() throws Exception {
        KafkaFeed feed = feed(bus);
        Queue<Long> first = subscribe(named("first"));
        eventually(() -> assertThat(committed()).isEqualTo(6));

        Queue<Long> second = subscribe(named("second"));

        awaitVersions(first, 1, 6);
        awaitVersions(second, 1, 6);
        eventually(() -> assertThat(feed.stats().settled()).isEqualTo(6));
    }

    @Test
    void everyNameCarriesOnFromTheSingleGroupOfTheFirstReleaseUnlessItHasOffsetsOrAsksForMore() throws Exception {
        commit(group, 4);
        commit(group + ".own", 5);
        commit(group + ".former", 2);
        Queue<Long> mail = subscribe(named("mail"));
        Queue<Long> own = subscribe(named("own").fromStart());
        Queue<Long> renamed = subscribe(named("renamed").formerly("unknown").formerly("former"));
        Queue<Long> all = subscribe(named("all").fromStart());

        feed(bus);

        awaitVersions(mail, 5, 6);
        awaitVersions(own, 6, 6);
        awaitVersions(renamed, 3, 6);
        awaitVersions(all, 1, 6);
        assertThat(committed(group)).isEqualTo(4);
    }

    @Test
    void aNameThatIsAddedToAServiceGetsItsBacklogAndNoMore() throws Exception {
        commit(group + ".slow", 1);
        commit(group + ".fast", 4);
        Queue<Long> added = subscribe(named("added"));

        feed(bus);

        awaitVersions(added, 5, 6);
    }

    @Test
    void aNewNameMissesNothingThatWasSentAfterItsProcessStartedThoughOthersHaveReadIt() throws Exception {
        KafkaEvents kafka = kafka();
        append(Step.rounds(1, 7, 9));
        commit(group + ".old", 9);
        Queue<Long> added = subscribe(named("added"));

        kafka.feed(group, bus);

        awaitVersions(added, 7, 9);
    }

    @Test
    void aNameThatFirstAppearsLongAfterTheFeedStartsWithNewEvents() throws Exception {
        feed(builder().youth(Duration.ZERO), bus);
        Queue<Long> late = subscribe(named("late"));

        append(Step.rounds(1, 7, 8));

        awaitVersions(late, 7, 8);
    }

    @Test
    void aNameThatHasClosedAtOnceKeepsItsPlace() throws Exception {
        commit(group + ".old", 6);
        Queue<Long> added = subscribe(named("added"));
        feed(bus).close();
        append(Step.rounds(1, 7, 8));
        commit(group + ".old", 8);

        feed(bus);

        awaitVersions(added, 7, 8);
    }

    @Test
    void aSubscriptionOnEveryInstanceStartsWithNewEventsAndHasNoGroup() throws Exception {
        Queue<Long> cache = subscribe(named("cache").onEveryInstance());
        KafkaFeed feed = feed(bus);

        append(Step.rounds(1, 7, 8));

        awaitVersions(cache, 7, 8);
        feed.close();
        assertThat(broker.admin().listGroups().all().get())
                .map(GroupListing::groupId)
                .noneMatch(id -> id.startsWith(group));
    }

    @Test
    void aTopicThatIsMadeLaterIsReadFromItsStart() throws Exception {
        Queue<Long> shared = subscribe(named("shared"));
        feed(builder().topic(topic + "-later"), bus);
        Queue<Long> cache = subscribe(named("cache").onEveryInstance());

        broker.createTopic(topic + "-later", 2, Map.of());
        closing(builder().topic(topic + "-later").build()).publisher().publishAll(Step.rounds(1, 1, 2));

        awaitVersions(shared, 1, 2);
        awaitVersions(cache, 1, 2);
    }

    @Test
    void oneGroupServesTwoTopics() throws Exception {
        Queue<Long> both = subscribe(named("both"));
        feed(bus);
        awaitVersions(both, 1, 6);
        broker.createTopic(topic + "-more", 1, Map.of());
        KafkaEvents.Builder more = builder().topic(topic + "-more");
        closing(more.build()).publisher().publishAll(Step.rounds(1, 7, 8));

        feed(more, bus);

        awaitVersions(both, 1, 8);
    }

    @Test
    void servicesWhoseNamesStartAlikeShareNoGroup() throws Exception {
        for (String longer : List.of(group + ".eu", group + ".us")) {
            Queue<Long> theirs = new ConcurrentLinkedQueue<>();
            KafkaFeed feed = kafka().feed(longer, bus(event -> theirs.add(event.aggregateVersion())));
            awaitVersions(theirs, 1, 6);
            feed.close();
        }

        List<Queue<Long>> ours = Stream.of("eu.steps", "us.steps")
                .map(name -> subscribe(named(name)))
                .toList();

        feed(bus);

        ours.forEach(each -> awaitVersions(each, 1, 6));
    }

    @Test
    void namesMayHoldAnyText() throws Exception {
        List<Queue<Long>> all = Stream.of("a", "a ", "a%20", "📚/\n", "x".repeat(300) + 1, "x".repeat(300) + 2)
                .map(name -> subscribe(named(name)))
                .toList();

        feed(bus);

        all.forEach(each -> awaitVersions(each, 1, 6));
        eventually(() -> assertThat(committed()).isEqualTo(36));
    }

    @Test
    void recordsThatRetentionHasRemovedAreCountedAndLogged() throws Exception {
        commit(group + ".mail", 1);
        deleteBefore(4);
        Queue<String> log = feedLog();
        Queue<Long> mail = subscribe(named("mail"));
        Queue<Long> all = subscribe(named("all").fromStart());

        KafkaFeed feed = feed(bus);

        awaitVersions(mail, 5, 6);
        awaitVersions(all, 5, 6);
        assertThat(feed.stats().missed()).isEqualTo(3);
        assertThat(log)
                .filteredOn(line -> line.contains("missed"))
                .singleElement()
                .asString()
                .contains("'mail'", "up to 3 records of partition 0", "offsets 1 to 3");
    }

    @Test
    void anUnfinishedRecordThatRetentionHasRemovedIsCountedToo() throws Exception {
        commit(group + ".mail", new OffsetAndMetadata(1, "domainbus@1:0.3"));
        deleteBefore(3);
        Queue<Long> mail = subscribe(named("mail"));

        KafkaFeed feed = feed(bus);

        awaitVersions(mail, 4, 6);
        assertThat(feed.stats().missed()).isEqualTo(2);
    }

    @Test
    void aPartitionThatHasGoneBackIsReadAgain() throws Exception {
        commit(group + ".mail", 100);
        Queue<String> log = feedLog();
        Queue<Long> mail = subscribe(named("mail"));

        feed(bus);

        awaitVersions(mail, 1, 6);
        eventually(() -> assertThat(committed()).isEqualTo(6));
        assertThat(log).anyMatch(line -> line.contains("has gone back, and no longer has offset 100"));
    }

    private Queue<Long> subscribe(SubscriptionOptions options) {
        Queue<Long> versions = new ConcurrentLinkedQueue<>();
        bus.subscribe(Step.class, options, event -> versions.add(event.aggregateVersion()));
        return versions;
    }

    private static void awaitVersions(Queue<Long> versions, long from, long to) {
        eventually(() -> assertThat(versions).contains(to));
        assertThat(versions)
                .containsExactlyElementsOf(Stream.iterate(from, each -> each <= to, each -> each + 1)
                        .toList());
    }

    private void commit(String consumerGroup, long offset) throws Exception {
        commit(consumerGroup, new OffsetAndMetadata(offset));
    }

    private void commit(String consumerGroup, OffsetAndMetadata offset) throws Exception {
        broker.admin()
                .alterConsumerGroupOffsets(consumerGroup, Map.of(partition, offset))
                .all()
                .get();
    }

    private void deleteBefore(long offset) throws Exception {
        broker.admin()
                .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(offset)))
                .all()
                .get();
    }
}
