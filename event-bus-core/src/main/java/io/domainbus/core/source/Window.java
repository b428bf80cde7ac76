package io.domainbus.core.source;

import io.domainbus.EventBus;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.Stored;
import io.domainbus.core.source.Line.Entry;
import io.domainbus.core.support.HeapSpikes;
import io.domainbus.core.support.Settlement;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Progress;
import io.domainbus.spi.Tenure;
import io.domainbus.spi.Track;
import io.domainbus.spi.Track.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lends a stream's events to a subscription, and hears how each ends. Its monitor guards the ledger.
 *
 * <p>After a {@linkplain HeapSpikes heap spike} it starts nothing and its progress stands still, until it is restarted with a
 * new ledger.
 */
final class Window implements Track {
    /** A follow-up is abandoned when its subscription closes. If this one is not closing too by then, it repeats the cause. */
    private static final long TIME_TO_CLOSE = EventBus.DEFAULT_GRACE.toNanos();

    private final Intake.Link link;
    private final int limit;
    private final Reader reader;
    private final @Nullable Tenure tenure;
    private volatile Ledger ledger;
    private volatile boolean paused;
    private boolean closed;

    /** Whether the reader has been told that there is no room, and not yet woken. */
    private boolean readerWaits;

    /** On the system's clock, since the reader is a real thread whatever the bus's time. */
    private volatile long lastOffer = System.nanoTime();

    /** When it next repeats the events whose follow-ups were abandoned, on the bus's clock. */
    private @Nullable Long repeatAt;

    private int spikes = HeapSpikes.count();
    private Progress lastProgress;
    private long passedBefore;

    Window(Intake.Link link, Progress from, int limit, Reader reader) {
        this.link = link;
        this.limit = limit;
        this.reader = reader;
        tenure = reader.tenure();
        ledger = new Ledger(from, limit);
        lastProgress = from;
    }

    private boolean isSound() {
        return spikes == HeapSpikes.count();
    }

    void restart(int spikesSoFar) {
        synchronized (this) {
            Ledger next = new Ledger(lastProgress, limit);
            passedBefore += ledger.passed();
            ledger = next;
            spikes = spikesSoFar;
        }
        reader.wake();
    }

    @Override
    public long wanted() {
        boolean isJammed = System.nanoTime() - lastOffer >= PATIENCE.toNanos()
                && isCrowded()
                && link.dispatcher().isStarved();
        if ((isJammed && shed()) || cutSpoiltIfDue()) {
            link.dispatcher().purge();
        }
        synchronized (this) {
            long wanted = !paused && isSound() && (isJammed || ledger.isHalfEmpty()) ? ledger.wanted() : NOTHING;
            readerWaits = wanted == NOTHING;
            return wanted;
        }
    }

    private synchronized boolean isCrowded() {
        return !ledger.isHalfEmpty();
    }

    private synchronized boolean shed() {
        return ledger.shed();
    }

    private synchronized boolean cutSpoiltIfDue() {
        if (repeatAt == null || paused || now() - repeatAt < 0) {
            return false;
        }
        boolean cut = ledger.cutSpoilt();
        repeatAt = ledger.hasSpoilt() ? repeatAt : null;
        return cut;
    }

    private long now() {
        return link.dispatcher().setup().scheduler().nanoTime();
    }

    @Override
    public void offer(long after, List<Envelope> events, long upTo) {
        List<Verdict> verdicts = events.stream().map(this::judge).toList(); // decodes, so before the lock
        Ledger lender = ledger;
        List<Entry> taken;
        synchronized (this) {
            try {
                taken = paused || !isSound() ? List.of() : lender.take(after, events, verdicts, upTo);
            } catch (OutOfMemoryError full) {
                HeapSpikes.note(full);
                throw full;
            }
        }
        if (!taken.isEmpty()) {
            lastOffer = System.nanoTime();
            link.deliver(taken.stream().map(entry -> lend(lender, entry)).toList());
        }
    }

    private Verdict judge(Envelope envelope) {
        Verdict verdict = reader.judge(envelope);
        if (verdict == Verdict.TAKE) {
            envelope.event();
        }
        return verdict;
    }

    private Delivery lend(Ledger lender, Entry entry) {
        Settlement finished = new Settlement();
        Stages.whenDone(finished.done(), error -> ended(lender, entry, error == null));
        return Delivery.of(new Loan(lender, entry), finished);
    }

    private void ended(Ledger lender, Entry entry, boolean finished) {
        boolean wake;
        synchronized (this) {
            if (finished) {
                lender.finish(entry);
            } else {
                lender.spoil(entry);
                repeatAt = repeatAt != null ? repeatAt : now() + TIME_TO_CLOSE;
            }
            wake = paused ? ledger.inFlight() == 0 : entry.line.isDry() || (readerWaits && ledger.isHalfEmpty());
            readerWaits &= !wake;
        }
        if (wake) {
            reader.wake();
        }
    }

    @Override
    public synchronized Progress progress() {
        lastProgress = isSound() ? ledger.progress() : lastProgress;
        return lastProgress;
    }

    @Override
    public Status status() {
        int retrying = link.dispatcher().backingOff();
        synchronized (this) {
            return new Status(passedBefore + ledger.passed(), closed ? 0 : ledger.inFlight(), retrying, ledger.left());
        }
    }

    @Override
    public String explain() {
        return link.dispatcher().whenIdle().isDone()
                ? "waiting for other subscriptions to settle the events that its handler has published"
                : link.dispatcher().explain();
    }

    @Override
    public void pause() {
        halt();
        link.dispatcher().purge();
    }

    private synchronized void halt() {
        if (!paused) {
            paused = true;
            ledger.cutWaiting();
        }
    }

    @Override
    public void resume() {
        synchronized (this) {
            if (!paused || closed || link.isLeaving()) {
                return;
            }
            paused = false;
        }
        reader.wake();
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        pause();
        link.closed(this);
        reader.wake();
    }

    private final class Loan implements Stored {
        private final Ledger lender;
        private final Entry entry;

        Loan(Ledger lender, Entry entry) {
            this.lender = lender;
            this.entry = entry;
        }

        @Override
        public Envelope envelope() {
            return entry.envelope;
        }

        @Override
        public @Nullable Tenure tenure() {
            return tenure;
        }

        @Override
        public boolean isHeld() {
            if (!reader.holds()) {
                halt();
            }
            return !isTakenBack();
        }

        @Override
        public boolean start() {
            synchronized (Window.this) {
                boolean may = isHeld() && isSound();
                entry.started |= may;
                return may;
            }
        }

        @Override
        public boolean isTakenBack() {
            return entry.cut || paused || lender != ledger;
        }

        @Override
        public void givenBack() {
            if (!entry.cut) {
                synchronized (Window.this) {
                    lender.cutFrom(entry);
                }
                reader.wake();
            }
        }
    }
}
