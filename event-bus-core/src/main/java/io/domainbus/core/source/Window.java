package io.domainbus.core.source;

import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.dispatch.Stored;
import io.domainbus.core.source.Line.Entry;
import io.domainbus.core.support.Settlement;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Progress;
import io.domainbus.spi.Track;
import io.domainbus.spi.Track.Verdict;
import java.util.List;

/** Lends a stream's events to a subscription, and hears how each ends. Its monitor guards the ledger. */
final class Window implements Track {
    private final Intake.Link link;
    private final Dispatcher dispatcher;
    private final Ledger ledger;
    private final Reader reader;
    private volatile boolean paused;
    private boolean closed;

    /** Whether the reader has been told that there is no room, and not yet woken. */
    private boolean readerWaits;

    /** On the system's clock, since the reader is a real thread whatever the bus's time. */
    private volatile long lastOffer = System.nanoTime();

    Window(Intake.Link link, Dispatcher dispatcher, Ledger ledger, Reader reader) {
        this.link = link;
        this.dispatcher = dispatcher;
        this.ledger = ledger;
        this.reader = reader;
    }

    @Override
    public long wanted() {
        boolean isJammed = System.nanoTime() - lastOffer >= PATIENCE.toNanos() && isCrowded() && dispatcher.isStarved();
        if (isJammed && shed()) {
            dispatcher.purge();
        }
        synchronized (this) {
            long wanted = !paused && (isJammed || ledger.isHalfEmpty()) ? ledger.wanted() : NOTHING;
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

    @Override
    public void offer(long after, List<Envelope> events, long upTo) {
        List<Verdict> verdicts = events.stream().map(this::judge).toList(); // decodes, so before the lock
        List<Entry> taken;
        synchronized (this) {
            taken = paused ? List.of() : ledger.take(after, events, verdicts, upTo);
        }
        if (!taken.isEmpty()) {
            lastOffer = System.nanoTime();
            link.deliver(taken.stream().map(this::lend).toList());
        }
    }

    private Verdict judge(Envelope envelope) {
        Verdict verdict = reader.judge(envelope);
        if (verdict == Verdict.TAKE) {
            envelope.event();
        }
        return verdict;
    }

    private Delivery lend(Entry entry) {
        Settlement finished = new Settlement();
        Stages.whenDone(finished.done(), error -> ended(entry, error == null));
        return Delivery.of(new Loan(entry), finished);
    }

    private void ended(Entry entry, boolean finished) {
        boolean wake;
        synchronized (this) {
            if (finished) {
                ledger.finish(entry);
            } else {
                ledger.spoil(entry);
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
        return ledger.progress();
    }

    @Override
    public Status status() {
        int retrying = dispatcher.backingOff();
        synchronized (this) {
            return new Status(ledger.passed(), closed ? 0 : ledger.inFlight(), retrying, ledger.left());
        }
    }

    @Override
    public String explain() {
        return dispatcher.whenIdle().isDone()
                ? "waiting for other subscriptions to settle the events that its handler has published"
                : dispatcher.explain();
    }

    @Override
    public void pause() {
        halt();
        dispatcher.purge();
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
        private final Entry entry;

        Loan(Entry entry) {
            this.entry = entry;
        }

        @Override
        public Envelope envelope() {
            return entry.envelope;
        }

        @Override
        public boolean start() {
            synchronized (Window.this) {
                if (!reader.holds()) {
                    halt();
                }
                entry.started |= !isTakenBack();
                return !isTakenBack();
            }
        }

        @Override
        public boolean isTakenBack() {
            return entry.cut || paused;
        }

        @Override
        public void givenBack() {
            if (!entry.cut) {
                synchronized (Window.this) {
                    ledger.cutFrom(entry);
                }
                reader.wake();
            }
        }
    }
}
