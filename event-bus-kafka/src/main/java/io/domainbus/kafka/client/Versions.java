package io.domainbus.kafka.client;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.domainbus.spi.Recipient;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps old code from skipping what new code wants, while two versions of a subscription are in its group. Each member says
 * which event names it takes and which it skips, and one that skips what another takes gets no partition. Names are given by
 * their hash codes, since the broker keeps those of all members in one record.
 *
 * <p>An instance is one member's view, for its polling thread.
 */
public final class Versions {
    /** The consumer's setting through which its assignor gets the instance. */
    static final String SETTING = "domainbus.versions";

    private final Declaration own;

    /** What any member took at the last rebalance. */
    private Set<Integer> wanted = new HashSet<>();

    private Versions(Instant processStart) {
        own = new Declaration(processStart.toEpochMilli());
    }

    /** Returns the view of a consumer that delivers nothing. */
    public static Versions none() {
        return new Versions(Instant.EPOCH);
    }

    public static Versions of(Recipient recipient, Map<String, Class<?>> types, Instant processStart) {
        Versions versions = new Versions(processStart);
        Declaration own = versions.own;
        types.forEach((name, type) -> (recipient.takes(type) ? own.takes() : own.skips()).add(name.hashCode()));
        own.skips().removeAll(own.takes());
        return versions;
    }

    public boolean takes(int name) {
        return own.takes().contains(name);
    }

    /** Hears that this member skips a name. Returns true, once after each rebalance, if another member takes it. */
    public boolean deprivesAnother(int name) {
        return wanted.remove(name);
    }

    private record Declaration(long processStart, Set<Integer> takes, Set<Integer> skips) {
        Declaration(long processStart) {
            this(processStart, new HashSet<>(), new HashSet<>());
        }

        static Declaration read(ByteBuffer userData) {
            ByteBuffer bytes = userData.duplicate();
            Declaration declared = new Declaration(bytes.getLong());
            while (bytes.hasRemaining()) {
                (bytes.get() == 1 ? declared.takes : declared.skips).add(bytes.getInt());
            }
            return declared;
        }

        ByteBuffer write() {
            ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES + (1 + Integer.BYTES) * (takes.size() + skips.size()));
            bytes.putLong(processStart);
            takes.forEach(name -> bytes.put((byte) 1).putInt(name));
            skips.forEach(name -> bytes.put((byte) 0).putInt(name));
            return bytes.flip();
        }
    }

    /** Kafka's cooperative assignor, among the members that skip nothing which is wanted. Public for Kafka, which makes it. */
    public static final class Assignor implements ConsumerPartitionAssignor, Configurable {
        private final ConsumerPartitionAssignor sticky = new CooperativeStickyAssignor();
        private Versions versions = none();

        @Override
        public void configure(Map<String, ?> settings) {
            versions = settings.get(SETTING) instanceof Versions given ? given : none();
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
            return versions.own.write();
        }

        @Override
        public void onAssignment(Assignment assignment, ConsumerGroupMetadata group) {
            ByteBuffer wanted = assignment.userData();
            versions.wanted =
                    wanted == null ? new HashSet<>() : Declaration.read(wanted).takes();
        }

        @Override
        public GroupAssignment assign(Cluster metadata, GroupSubscription group) {
            Map<String, Subscription> members = group.groupSubscription();
            Set<String> outdated = new HashSet<>();
            Map<String, ByteBuffer> wanted = new HashMap<>();
            for (Map<String, Declaration> readers : byTopic(members)) {
                Set<Integer> names = readers.values().stream()
                        .flatMap(reader -> reader.takes().stream())
                        .collect(toSet());
                outdated.addAll(outdated(readers, names));
                readers.keySet().forEach(id -> wanted.put(id, new Declaration(0, names, Set.of()).write()));
            }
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
                            new Assignment(
                                    share.partitions().stream()
                                            .filter(partition -> !stillOwned.contains(partition))
                                            .toList(),
                                    wanted.get(id))));
            return new GroupAssignment(assignments);
        }

        private static Collection<Map<String, Declaration>> byTopic(Map<String, Subscription> members) {
            Map<List<String>, Map<String, Declaration>> byTopic = new HashMap<>();
            members.forEach((id, member) -> byTopic.computeIfAbsent(member.topics(), topics -> new HashMap<>())
                    .put(id, Declaration.read(member.userData())));
            return byTopic.values();
        }

        /** If each skips something that is wanted, the newest version stays: the one whose first process started last. */
        private static Set<String> outdated(Map<String, Declaration> readers, Set<Integer> wanted) {
            Map<String, Declaration> outdated = new HashMap<>(readers);
            if (!outdated.values().removeIf(reader -> Collections.disjoint(reader.skips(), wanted))) {
                Map<Set<Integer>, Long> firstStarts = readers.values().stream()
                        .collect(toMap(Declaration::takes, Declaration::processStart, Math::min));
                Set<Integer> newest = Collections.max(firstStarts.entrySet(), Map.Entry.comparingByValue())
                        .getKey();
                outdated.values().removeIf(reader -> reader.takes().equals(newest));
            }
            return outdated.keySet();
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
