package io.domainbus.console.api;

import io.domainbus.BusClosedException;
import io.domainbus.DeadLetter;
import io.domainbus.LetterFilter;
import io.domainbus.Subscription;
import io.domainbus.console.http.Json;
import io.domainbus.console.http.Refusal;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Redrives each aggregate that has a letter which a filter picks. If this instance has the subscription, it asks that, for a
 * few aggregates at a time. Otherwise it leaves the request in the durable queue, and watches it being carried out.
 */
final class Redrive {
    private static final int PAGE = 50;
    private static final int AT_ONCE = 32;
    private static final int MOST_REMEMBERED = 100_000;
    private static final long PAUSE_MILLIS = 250;

    /** Counting takes at most one part in so many of the time. */
    private static final int REST_PER_COUNT = 10;

    enum State {
        RUNNING,
        DONE,
        STOPPED
    }

    final String id = UUID.randomUUID().toString();

    private final Mailbox mailbox;
    private final LetterFilter filter;
    private final long letters;
    private final Semaphore places = new Semaphore(AT_ONCE);

    /** The aggregates that are being redriven or have failed, whose further letters are passed over. */
    private final Set<String> tried = ConcurrentHashMap.newKeySet();

    private final AtomicLong failed = new AtomicLong();
    private final AtomicReference<State> state = new AtomicReference<>(State.RUNNING);
    private volatile @Nullable String error;
    private volatile long left;
    private long nextCount = System.nanoTime();

    Redrive(Mailbox mailbox, LetterFilter filter) {
        if (mailbox.here() == null && !(mailbox.letters() instanceof DurableDeadLetterQueue)) {
            throw new Refusal(
                    409,
                    "Subscription '" + Text.line(mailbox.name()) + "' is closed, so nothing can handle its letters");
        }
        this.mailbox = mailbox;
        this.filter = filter;
        letters = mailbox.count(filter);
        left = letters;
    }

    boolean isRunning() {
        return state.get() == State.RUNNING;
    }

    boolean isLike(Redrive other) {
        return mailbox.name().equals(other.mailbox.name()) && filter.equals(other.filter);
    }

    /** Starts no further aggregate. What has been asked of another instance stands. */
    void stop() {
        state.compareAndSet(State.RUNNING, State.STOPPED);
    }

    void run() {
        try {
            Subscription here = mailbox.here();
            if (here != null) {
                sweep(here);
            } else {
                watch((DurableDeadLetterQueue) mailbox.letters());
            }
            left = mailbox.count(filter);
            state.compareAndSet(State.RUNNING, State.DONE);
        } catch (Throwable failure) {
            error = Failures.summary(failure);
            stop();
        }
    }

    Json json() {
        return Json.of("id", id)
                .and("state", state.get()) // first, so that the counts are final if it has ended
                .and("subscription", mailbox.name())
                .and("aggregate", filter.field() == LetterFilter.Field.AGGREGATE_ID ? filter.value() : null)
                .and("errorKind", filter.field() == LetterFilter.Field.ERROR_KIND ? filter.value() : null)
                .and("here", mailbox.here() != null)
                .and("letters", letters)
                .and("left", left)
                .and("failedAggregates", failed.get())
                .and("lastError", error);
    }

    @Override
    public String toString() {
        String which = switch (filter.field()) {
            case AGGREGATE_ID -> " of aggregate '" + Text.line(filter.value()) + "'";
            case ERROR_KIND -> " of the kind '" + Text.line(filter.value()) + "'";
            default -> "";
        };
        return "the letters%s in subscription '%s' (%d)".formatted(which, Text.line(mailbox.name()), letters);
    }

    /** It reads no more letters than there were at the start, so it ends while new ones keep coming. */
    private void sweep(Subscription subscription) throws InterruptedException {
        long toRead = filter.field() == LetterFilter.Field.AGGREGATE_ID ? 1 : letters;
        for (long after = 0; toRead > 0 && isRunning(); ) {
            List<DeadLetter> page = mailbox.list(filter, after, (int) Math.min(PAGE, toRead));
            if (page.isEmpty()) {
                break;
            }
            for (DeadLetter letter : page) {
                String aggregateId = letter.event().aggregateId();
                if (tried.add(aggregateId) && take(1)) {
                    subscription.redrive(aggregateId).whenComplete((done, failure) -> ended(aggregateId, failure));
                }
                after = letter.position();
            }
            toRead -= page.size();
        }
        take(AT_ONCE);
    }

    /** Returns false if the redrive has been stopped first. */
    private boolean take(int count) throws InterruptedException {
        while (isRunning()) {
            countIfDue();
            if (places.tryAcquire(count, PAUSE_MILLIS, TimeUnit.MILLISECONDS)) {
                return isRunning();
            }
        }
        return false;
    }

    private void ended(String aggregateId, @Nullable Throwable failure) {
        if (failure != null) {
            failed.incrementAndGet();
            error = Failures.summary(Failures.unwrap(failure));
            if (Failures.unwrap(failure) instanceof BusClosedException) {
                stop();
            }
        }
        if (failure == null || tried.size() > MOST_REMEMBERED) {
            tried.remove(aggregateId);
        }
        places.release();
    }

    private void watch(DurableDeadLetterQueue queue) throws InterruptedException {
        queue.askForRedrive(mailbox.name(), filter);
        while (isRunning() && queue.awaitsRedrive(mailbox.name(), filter)) {
            countIfDue();
            Thread.sleep(4 * PAUSE_MILLIS);
        }
    }

    private void countIfDue() {
        long start = System.nanoTime();
        if (start - nextCount >= 0) {
            left = mailbox.count(filter);
            long end = System.nanoTime();
            nextCount = end + Math.max(TimeUnit.MILLISECONDS.toNanos(PAUSE_MILLIS), REST_PER_COUNT * (end - start));
        }
    }
}
