package io.domainbus.kafka.feed;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.Health;
import io.domainbus.Health.Problem;
import io.domainbus.kafka.client.Topic;
import io.domainbus.spi.Recipient;
import io.domainbus.spi.Source;
import io.domainbus.support.CleanThreads;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** A feed as its bus sees it: one poller for each subscription, for as long as both are open. Safe to use from any thread. */
public final class Pollers implements Source {
    /** Completes after a stop, once every poller has ended. */
    public final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** An idle consumer hears from its broker far more often. */
    private static final Duration SILENT = Duration.ofSeconds(5);

    private final Topic topic;
    private final FeedSettings settings;
    private final Groups groups;
    private final Instant processStart;
    private final Starts starts;
    private final TopicWatch watch;
    private final Keeper keeper;
    private final CompletableFuture<Void> brokersHadTheirTime = new CompletableFuture<>();
    private final CleanThreads threads = new CleanThreads();

    @GuardedBy("this")
    private final Map<Recipient, Poller> open = new HashMap<>();

    /** The counts so far, which outlast the subscriptions that they came from. */
    @GuardedBy("this")
    private Figures counted = Figures.NONE;

    @GuardedBy("this")
    private boolean stopping;

    public Pollers(Topic topic, Groups groups, FeedSettings settings, Instant processStart) {
        this.topic = topic;
        this.groups = groups;
        this.settings = settings;
        this.processStart = processStart;
        starts = new Starts(groups, settings.youth());
        watch = new TopicWatch(topic, brokersHadTheirTime);
        keeper = new Keeper(topic, groups, settings.youth(), this::isOpen);
    }

    /** To be called once, when the bus has accepted the feed. */
    public void start() {
        threads.newThread("domainbus-kafka-keeper-" + groups.service(), keeper).start();
    }

    @Override
    public void opened(Recipient recipient, boolean callerMayWait) {
        Poller poller = new Poller(new Seat(topic, settings, groups, recipient, processStart), starts, watch);
        synchronized (this) {
            if (stopping) {
                return;
            }
            threads.newThread("domainbus-kafka-" + poller.seat.group, poller).start();
            open.put(recipient, poller);
        }
        if (callerMayWait) {
            poller.recorded.join();
        }
    }

    @Override
    public CompletionStage<Void> closing(Recipient recipient) {
        Poller poller;
        synchronized (this) {
            poller = open.get(recipient);
        }
        if (poller == null) {
            return CompletableFuture.completedStage(null);
        }
        poller.leave();
        return poller.ended.thenRunAsync(() -> forget(recipient), this::elsewhere);
    }

    @Override
    public void busClosed() {
        stop(Duration.ZERO);
    }

    @Override
    public Health look() {
        List<Seat> seats;
        synchronized (this) {
            seats = open.values().stream().map(poller -> poller.seat).toList();
        }
        Instant now = Instant.now();
        Optional<Instant> heard = seats.stream()
                .flatMap(seat -> Stream.ofNullable(seat.lastHeard))
                .max(Comparator.naturalOrder());
        List<Problem> problems = heard
                .or(() -> seats.stream().map(seat -> seat.opened).min(Comparator.naturalOrder()))
                .filter(since -> since.plus(SILENT).isBefore(now))
                .map(since -> new Problem(Problem.Kind.OUT_OF_TOUCH, since, "No broker of " + topic + " answers"))
                .stream()
                .toList();
        return new Health(
                seats.stream().map(seat -> seat.health(now)).toList(),
                List.of(new Health.OfSource(
                        Health.OfSource.Kind.KAFKA, topic.name(), problems, Health.Lag.NONE, heard)));
    }

    public void stop(Duration grace) {
        List<Poller> leaving;
        synchronized (this) {
            if (stopping) {
                return;
            }
            stopping = true;
            leaving = List.copyOf(open.values());
        }
        leaving.forEach(poller -> poller.leave(grace));
        Poller.after(Member.BROKER_PATIENCE, brokersHadTheirTime);
        var unused = CompletableFuture.allOf(
                        Stream.concat(leaving.stream().map(poller -> poller.ended), Stream.of(keeper.stop()))
                                .toArray(CompletableFuture<?>[]::new))
                .thenRunAsync(this::end, this::elsewhere);
    }

    public Figures figures() {
        List<Poller> pollers;
        synchronized (this) {
            pollers = List.copyOf(open.values());
        }
        Figures now = pollers.stream()
                .map(poller -> poller.seat.tally.figures())
                .reduce(Figures::beside)
                .orElse(Figures.NONE);
        synchronized (this) {
            counted = now.after(counted);
            return counted;
        }
    }

    private synchronized boolean isOpen(String group) {
        return open.values().stream().anyMatch(poller -> poller.seat.isShared() && poller.seat.group.equals(group));
    }

    private void end() {
        try {
            watch.close();
        } finally {
            ended.complete(null);
        }
    }

    private void forget(Recipient recipient) {
        Figures unused = figures();
        synchronized (this) {
            open.remove(recipient);
        }
    }

    /** A caller's continuation may wait for another of these stages, so each gets a thread of its own. */
    private void elsewhere(Runnable completion) {
        threads.newThread("domainbus-kafka-closing", completion).start();
    }
}
