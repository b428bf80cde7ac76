package io.domainbus.kafka;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.domainbus.BusClosedException;
import io.domainbus.spi.Backoff;
import io.domainbus.spi.Feed;
import io.domainbus.support.Failures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.FencedInstanceIdException;

/**
 * The polling thread's loop. After any error it leaves the group and joins again with a new consumer, which starts from
 * the committed offsets: so no error, wherever it strikes, can make it pass over a record.
 */
final class Poller implements Runnable {
    private static final Duration TENDING = Duration.ofMillis(500);
    private static final Duration HEALTHY = Duration.ofMinutes(1);

    private final Feed feed;
    private final FeedLog log;
    private final Supplier<Member> members;
    private final Member first;
    private final CountDownLatch stopped = new CountDownLatch(1);

    /** Makes the first consumer at once, so that bad settings are the caller's to hear of. */
    Poller(Supplier<Member> members, Feed feed, FeedLog log) {
        this.feed = feed;
        this.log = log;
        this.members = members;
        first = members.get();
    }

    void stop() {
        stopped.countDown();
    }

    @Override
    public void run() {
        int failures = 0;
        do {
            long start = System.nanoTime();
            try (Member member = failures == 0 ? first : members.get()) {
                pollUntilStopped(member);
            } catch (FencedInstanceIdException replaced) {
                log.error("is closing, since another instance has its group.instance.id", replaced);
                stop();
            } catch (RuntimeException | Error failure) {
                log.error(isStopped() ? "failed as it closed" : "failed, and will join its group again", failure);
                failures = System.nanoTime() - start > HEALTHY.toNanos() ? 1 : failures + 1;
            }
        } while (!isStopped() && rested(failures));
    }

    private void pollUntilStopped(Member member) {
        long tended = System.nanoTime();
        while (!isStopped()) {
            member.poll();
            if (System.nanoTime() - tended >= TENDING.toNanos()) {
                tended = System.nanoTime();
                member.tend();
                stopIfBusClosed();
            }
        }
    }

    /** A member without a bus would keep its partitions from the instances that could serve them. */
    private void stopIfBusClosed() {
        var unused = feed.publishAndSettle(List.of()).whenComplete((nothing, error) -> {
            if (error != null && Failures.unwrap(error) instanceof BusClosedException) {
                log.info("is closing, since its bus has");
                stop();
            }
        });
    }

    private boolean isStopped() {
        return stopped.getCount() == 0;
    }

    private boolean rested(int failures) {
        try {
            return !stopped.await(Backoff.after(failures).toNanos(), NANOSECONDS);
        } catch (InterruptedException interrupted) {
            log.warn("is closing, since its thread was interrupted");
            return false;
        }
    }
}
