package io.domainbus.kafka;

import static io.domainbus.SubscriptionOptions.named;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.localkafka.LocalKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A subscription that no instance has, for longer than the broker keeps offsets. */
class AbsenceTest extends BrokerTest {
    private final TopicPartition partition = new TopicPartition(topic, 0);

    @Test
    void aFeedJoinsTheEmptyGroupsOfItsServiceAndLeavesTheirOffsetsAsTheyAre() throws Exception {
        createTopic(2);
        var place = Map.of(partition, new OffsetAndMetadata(1, "domainbus@1:0.3"));
        for (String each : List.of(group + ".absent", group + ".eu.foreign")) {
            broker.admin().alterConsumerGroupOffsets(each, place).all().get();
        }
        Queue<String> log = feedLog();

        feed(builder().youth(Duration.ZERO), bus());

        eventually(() -> assertThat(log)
                .anyMatch(line -> line.contains("keeps the offsets of the group '" + group + ".absent'")));
        assertThat(broker.admin().listGroups().all().get())
                .as("the groups that have had a member")
                .filteredOn(each -> each.groupId().startsWith(group) && !each.isSimpleConsumerGroup())
                .map(GroupListing::groupId)
                .containsExactly(group + ".absent");
        assertThat(broker.admin()
                        .listConsumerGroupOffsets(group + ".absent")
                        .partitionsToOffsetAndMetadata()
                        .get())
                .isEqualTo(place);
    }

    @Test
    void aServiceWithoutOffsetsIsWarnedIfRecordsAreGone() throws Exception {
        createTopic(1);
        append(Step.rounds(1, 1, 3));
        broker.admin()
                .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(2)))
                .all()
                .get();
        Queue<String> log = feedLog();

        feed(bus(event -> {}));

        eventually(() -> assertThat(log).anyMatch(line -> line.contains("they have expired")));
    }

    /** A broker keeps offsets for a minute at least, so this runs only with {@code -Ddomainbus.slow=true}. */
    @Test
    @EnabledIfSystemProperty(named = "domainbus.slow", matches = "true")
    void aNameGoesOnWhereItStoppedThoughTheOffsetsOfOthersHaveExpired() throws Exception {
        LocalKafka forgetful = closing(LocalKafka.start(
                Map.of("offsets.retention.minutes", "1", "offsets.retention.check.interval.ms", "500")));
        forgetful.createTopic(topic, 1, Map.of());
        KafkaEvents.Builder settings =
                builder().bootstrapServers(forgetful.servers()).youth(Duration.ofSeconds(30));
        KafkaEvents kafka = closing(settings.build());
        kafka.publisher().publish(Step.of("a", 1));
        for (String service : List.of(group, "stopped")) {
            try (KafkaFeed feed = kafka.feed(service, bus(event -> {}))) {
                eventually(() -> assertThat(feed.stats().settled()).isOne());
            }
        }
        EventBus rest = bus();
        rest.subscribe(Step.class, named("rest"), event -> {});
        kafka.feed(group, rest);
        kafka.publisher().publish(Step.of("a", 2));
        Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .untilAsserted(
                        () -> assertThat(forgetful.admin().listGroups().all().get())
                                .map(GroupListing::groupId)
                                .noneMatch(id -> id.startsWith("stopped")));
        Queue<Step> handled = new ConcurrentLinkedQueue<>();
        kafka.publisher().publish(Step.of("a", 3));

        feed(settings, bus(handled::add));

        eventually(() -> assertThat(handled).map(Step::label).containsExactly("a:2", "a:3"));
    }
}
