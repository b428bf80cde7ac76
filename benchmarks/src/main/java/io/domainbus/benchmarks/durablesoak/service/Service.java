package io.domainbus.benchmarks.durablesoak.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.EventBus;
import io.domainbus.benchmarks.soak.Footprint;
import io.domainbus.core.JdkEventBus;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.OutboxRelay;
import io.domainbus.kafka.KafkaEvents;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * One process of the service. It says {@link #READY}, obeys the lines of its input, and stops cleanly when that ends.
 *
 * @param kafka the brokers through which events go, or empty if they come straight from the database
 * @param rate transactions a second
 */
public record Service(String url, String kafka, int release, int rate, long seed) {
    public static final String TOPIC = "soak";
    public static final String READY = "ready";
    /** Asks for a line with the bytes of live heap and the number of threads. */
    public static final String MEASURE = "measure";
    /** Ends the writing and the handlers' failures, and is then said back. */
    public static final String REST = "rest";

    public List<String> arguments() {
        return List.of(url, kafka, Integer.toString(release), Integer.toString(rate), Long.toString(seed));
    }

    public static void main(String[] arguments) {
        System.setProperty("process", Long.toString(ProcessHandle.current().pid())); // for the log
        try {
            new Service(
                            arguments[0],
                            arguments[1],
                            Integer.parseInt(arguments[2]),
                            Integer.parseInt(arguments[3]),
                            Long.parseLong(arguments[4]))
                    .run();
            System.exit(0);
        } catch (Exception failure) {
            LoggerFactory.getLogger(Service.class).error("The service has failed", failure);
            System.exit(1);
        }
    }

    private void run() throws IOException, InterruptedException {
        JdbcStores stores = Books.stores(Books.pool(url, 20));
        Random random = new Random(seed);
        Handlers handlers = new Handlers(stores, random);
        try (EventBus bus =
                JdkEventBus.builder().deadLetters(stores.deadLetters()).build()) {
            Subscriber.of(release).forEach(subscriber -> handlers.subscribe(bus, subscriber));
            Writer writer = new Writer(stores, release, random);
            if (kafka.isEmpty()) {
                serve(stores.outbox().relayTo(bus), writer, handlers);
                return;
            }
            try (KafkaEvents events = KafkaEvents.builder()
                    .bootstrapServers(kafka)
                    .topic(TOPIC)
                    .codec(Books.CODEC)
                    .build()) {
                events.feed("soak", bus);
                serve(stores.outbox().relayTo(events.publisher()), writer, handlers);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the writer throws nothing
    private void serve(OutboxRelay relay, Writer writer, Handlers handlers) throws IOException, InterruptedException {
        ScheduledExecutorService writing = Executors.newSingleThreadScheduledExecutor();
        try (relay) {
            writing.scheduleWithFixedDelay(writer, 0, 1_000_000 / rate, TimeUnit.MICROSECONDS);
            System.out.println(READY);
            BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String order = orders.readLine(); order != null; order = orders.readLine()) {
                if (order.equals(MEASURE)) {
                    Footprint.Sample sample = Footprint.Sample.take();
                    System.out.println(sample.heap() + " " + sample.threads());
                } else {
                    handlers.stopFailing();
                    writing.shutdown();
                    writing.awaitTermination(1, TimeUnit.HOURS);
                    System.out.println(REST);
                }
            }
            writing.shutdown();
        }
    }
}
