package io.domainbus.kafka.feed;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.domainbus.kafka.client.Cluster;
import io.domainbus.spi.Backoff;
import io.domainbus.support.Failures;
import io.domainbus.support.LogThrottle;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.jspecify.annotations.Nullable;

/**
 * The loop of one subscription's thread. Whatever is thrown, it leaves the group and joins again with a new consumer, which
 * starts from the commits: so no error, wherever it strikes, can end it or make it pass over a record.
 */
final class Poller implements Runnable {
    private static final Duration HEALTHY = Duration.ofMinutes(1);
    private static final Duration TIME_TO_RECORD = Duration.ofSeconds(5);
    private static final long PAUSE = Duration.ofMillis(20).toNanos();

    final Seat seat;

    /** Completes once the brokers know where the name starts, or have failed to say, or have had their time. */
    final CompletableFuture<Void> recorded = new CompletableFuture<>();

    /** Completes once the progress is committed and the group is left. */
    final CompletableFuture<Void> ended = new CompletableFuture<>();

    private final Starts starts;
    private final TopicWatch watch;
    private final CompletableFuture<Void> graceOver = new CompletableFuture<>();
    private final CompletableFuture<Void> startAbandoned = new CompletableFuture<>();
    private final LogThrottle errors = new LogThrottle(3, Duration.ofMinutes(1));
    private @Nullable Map<TopicPartition, OffsetAndMetadata> offsets;
    private int failures;

    Poller(Seat seat, Starts starts, TopicWatch watch) {
        this.seat = seat;
        this.starts = starts;
        this.watch = watch;
        after(TIME_TO_RECORD, recorded);
    }

    /** Starts no further event, and ends when those that have started are settled. */
    void leave() {
        seat.leaving = true;
        after(TIME_TO_RECORD, startAbandoned);
    }

    /** As {@link #leave()}, but waits for them no longer than this. */
    void leave(Duration grace) {
        leave();
        after(grace, graceOver);
    }

    @Override
    public void run() {
        do {
            long start = System.nanoTime();
            try {
                read();
            } catch (Throwable failure) {
                failures = System.nanoTime() - start > HEALTHY.toNanos() ? 1 : failures + 1;
                backOff(failure);
            }
        } while (!seat.leaving);
        graceOver.complete(null);
        ended.complete(null);
    }

    private void read() {
        if (offsets == null) {
            try (Cluster cluster = new Cluster(seat.topic, startAbandoned)) {
                offsets = new HashMap<>(starts.find(seat, cluster));
            } finally {
                recorded.complete(null);
            }
        }
        if (!seat.leaving) {
            try (Member member = new Member(seat, offsets, watch)) {
                while (!seat.leaving || !(member.windDown() || graceOver.isDone())) {
                    member.step();
                }
                member.leave();
            }
        }
    }

    private void backOff(Throwable failure) {
        long delay = PAUSE;
        try {
            boolean unused = Thread.interrupted();
            delay = Backoff.after(failures).toNanos();
            seat.failure = Failures.summary(failure);
            if (failure instanceof FencedInstanceIdException) {
                leave();
                seat.log.error("stops reading, since another instance has its group.instance.id", failure);
            } else if (errors.admit(System.nanoTime()) != null) {
                seat.log.error(seat.leaving ? "failed as it closed" : "failed, and will join its group again", failure);
            }
        } catch (Throwable heapIsStillFull) {
            // The next failure is reported instead.
        }
        for (long start = System.nanoTime(); !seat.leaving && System.nanoTime() - start < delay; ) {
            LockSupport.parkNanos(PAUSE);
        }
    }

    static void after(Duration time, CompletableFuture<Void> signal) {
        var unused = signal.completeOnTimeout(null, time.toNanos(), NANOSECONDS);
    }
}
