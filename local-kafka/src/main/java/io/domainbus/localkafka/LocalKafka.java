package io.domainbus.localkafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.jspecify.annotations.Nullable;

/** A single-node KRaft broker in this JVM. It listens on 127.0.0.1 alone, and keeps its log in a temporary folder. */
public final class LocalKafka implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    private final Path folder = Files.createTempDirectory("local-kafka");
    private final Map<String, String> settings = new HashMap<>();

    /** Holds the broker's ports while it does not run, so that no other process is given them. Connections are refused. */
    private final Map<Integer, Socket> reserved = new HashMap<>();

    private final String servers;
    private final Admin admin;
    private @Nullable KafkaRaftServer server;

    private LocalKafka(Map<String, String> overrides) throws Exception {
        servers = HOST + ":" + reserve(0);
        String internal = HOST + ":" + reserve(0);
        String controller = HOST + ":" + reserve(0);
        settings.putAll(Map.ofEntries(
                entry("process.roles", "broker,controller"),
                entry("node.id", "1"),
                entry("log.dirs", folder.toString()),
                entry("listeners", "CLIENT://" + servers + ",INTERNAL://" + internal + ",CONTROLLER://" + controller),
                entry("listener.security.protocol.map", "CLIENT:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT"),
                entry("inter.broker.listener.name", "INTERNAL"),
                entry("controller.listener.names", "CONTROLLER"),
                entry("controller.quorum.voters", "1@" + controller),
                entry("offsets.topic.replication.factor", "1"),
                entry("offsets.topic.num.partitions", "1"),
                entry("transaction.state.log.replication.factor", "1"),
                entry("transaction.state.log.num.partitions", "1"),
                entry("transaction.state.log.min.isr", "1"),
                entry("group.initial.rebalance.delay.ms", "0"),
                entry("group.min.session.timeout.ms", "1000"),
                entry("log.cleaner.dedupe.buffer.size", "2097152")));
        settings.putAll(overrides);
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName("CONTROLLER")
                .setMetadataLogDirectory(folder.toString())
                .addDirectory(folder.toString())
                .run();
        resume();
        admin = Admin.create(Map.of("bootstrap.servers", internal));
    }

    /** Starts a broker, with these settings over its own. The listener for clients is named {@code CLIENT}. */
    public static LocalKafka start(Map<String, String> overrides) throws Exception {
        return new LocalKafka(overrides);
    }

    public String servers() {
        return servers;
    }

    public Admin admin() {
        return admin;
    }

    public void createTopic(String name, int partitions, Map<String, String> topicSettings)
            throws ExecutionException, InterruptedException {
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(topicSettings)))
                .all()
                .get();
        awaitLeadership(name, partitions);
    }

    /** A broker that refuses a producer's first batch and takes its second never takes the first, which then times out. */
    public void awaitLeadership(String topic, int partitions) throws ExecutionException, InterruptedException {
        Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, partitions)
                .boxed()
                .collect(Collectors.toMap(number -> new TopicPartition(topic, number), number -> OffsetSpec.latest()));
        for (int triesLeft = 1_000; ; triesLeft--) {
            try {
                admin.listOffsets(ends).all().get();
                return;
            } catch (ExecutionException notYet) {
                if (triesLeft == 0) {
                    throw notYet;
                }
                Thread.sleep(10);
            }
        }
    }

    /** Shuts the broker down, and keeps its log. */
    public void stop() {
        if (server != null) {
            server.shutdown();
            server.awaitShutdown();
            server = null;
            List.copyOf(reserved.keySet()).forEach(this::reserve);
        }
    }

    /** Starts a stopped broker again, on the same ports. */
    public void resume() {
        if (server == null) {
            server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
            releasePorts();
            server.startup();
        }
    }

    @Override
    public void close() throws IOException {
        admin.close();
        stop();
        releasePorts();
        Utils.delete(folder.toFile());
    }

    /** Takes this port, or any free one for 0, and returns its number. */
    private int reserve(int port) {
        try {
            Socket holder = new Socket();
            holder.setReuseAddress(true); // the stopped broker's connections linger
            holder.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            reserved.put(holder.getLocalPort(), holder);
            return holder.getLocalPort();
        } catch (IOException taken) {
            throw new UncheckedIOException("Cannot reserve the port " + port, taken);
        }
    }

    private void releasePorts() {
        reserved.values().forEach(holder -> Utils.closeQuietly(holder, "a reserved port"));
    }
}
