package io.domainbus.kafka.client;

import static java.util.stream.Collectors.toSet;

import io.domainbus.spi.Recipient;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Keeps old code from skipping what new code wants, while two versions of a subscription are in its group. Each member says
 * which event names it takes and which it skips, and one that skips what another takes gets no partition.
 */
public final class Versions {
    /** The consumer's setting through which its assignor learns the {@link Declaration}. */
    static final String DECLARATION = "domainbus.declaration";

    private Versions() {}

    /** Names are given by their hash codes, since the broker keeps those of all members in one record. */
    public record Declaration(Set<Integer> takes, Set<Integer> skips) {
        public static final Declaration NONE = new Declaration(Set.of(), Set.of());

        public static Declaration of(Recipient recipient, Map<String, Class<?>> types) {
            Declaration declared = new Declaration(new HashSet<>(), new HashSet<>());
            types.forEach(
                    (name, type) -> (recipient.takes(type) ? declared.takes : declared.skips).add(name.hashCode()));
            declared.skips.removeAll(declared.takes);
            return declared;
        }

        private static Declaration read(@Nullable ByteBuffer userData) {
            Declaration declared = new Declaration(new HashSet<>(), new HashSet<>());
            ByteBuffer bytes = userData == null ? ByteBuffer.allocate(0) : userData.duplicate();
            while (bytes.remaining() > Integer.BYTES) {
                (bytes.get() == 1 ? declared.takes : declared.skips).add(bytes.getInt());
            }
            return declared;
        }

        private ByteBuffer write() {
            ByteBuffer bytes = ByteBuffer.allocate((1 + Integer.BYTES) * (takes.size() + skips.size()));
            takes.forEach(name -> bytes.put((byte) 1).putInt(name));
            skips.forEach(name -> bytes.put((byte) 0).putInt(name));
            return bytes.flip();
        }
    }

    /** Kafka's cooperative assignor, among the members that skip nothing which is wanted. Public for Kafka, which makes it. */
    public static final class Assignor implements ConsumerPartitionAssignor, Configurable {
        private final ConsumerPartitionAssignor sticky = new CooperativeStickyAssignor();
        private Declaration own = Declaration.NONE;

        @Override
        public void configure(Map<String, ?> settings) {
            own = settings.get(DECLARATION) instanceof Declaration declared ? declared : Declaration.NONE;
        }

        @Override
        public String name() {
            return "domainbus";
        }

        @Override
        public List<RebalanceProtocol> supportedProtocols() {
            return sticky.supportedProtocols();
        }

        @Override
        public ByteBuffer subscriptionUserData(Set<String> topics) {
            return own.write();
        }

        @Override
        public GroupAssignment assign(Cluster metadata, GroupSubscription group) {
            Map<String, Subscription> members = group.groupSubscription();
            Set<String> outdated = outdated(members);
            Map<String, Subscription> eligible = new HashMap<>();
            Map<String, Assignment> assignments = new HashMap<>();
            Set<TopicPartition> stillOwned =
                    new HashSet<>(); // these move in the rebalance that follows their revocation
            members.forEach((id, member) -> {
                if (outdated.contains(id)) {
                    assignments.put(id, new Assignment(List.of()));
                    stillOwned.addAll(member.ownedPartitions());
                } else {
                    eligible.put(id, withoutDeclaration(member));
                }
            });
            sticky.assign(metadata, new GroupSubscription(eligible))
                    .groupAssignment()
                    .forEach((id, share) -> assignments.put(
                            id,
                            new Assignment(share.partitions().stream()
                                    .filter(partition -> !stillOwned.contains(partition))
                                    .toList())));
            return new GroupAssignment(assignments);
        }

        /** Among a topic's readers, none counts as outdated if all are: they then share it as equals. */
        private static Set<String> outdated(Map<String, Subscription> members) {
            Map<List<String>, Map<String, Declaration>> byTopic = new HashMap<>();
            members.forEach((id, member) -> byTopic.computeIfAbsent(member.topics(), topics -> new HashMap<>())
                    .put(id, Declaration.read(member.userData())));
            Set<String> outdated = new HashSet<>();
            for (Map<String, Declaration> readers : byTopic.values()) {
                Set<Integer> wanted = readers.values().stream()
                        .flatMap(reader -> reader.takes().stream())
                        .collect(toSet());
                Map<String, Declaration> skipping = new HashMap<>(readers);
                skipping.values().removeIf(reader -> Collections.disjoint(reader.skips(), wanted));
                if (skipping.size() < readers.size()) {
                    outdated.addAll(skipping.keySet());
                }
            }
            return outdated;
        }

        private static Subscription withoutDeclaration(Subscription member) {
            return new Subscription(
                    member.topics(),
                    null,
                    member.ownedPartitions(),
                    member.generationId().orElse(-1),
                    member.rackId());
        }
    }
}
