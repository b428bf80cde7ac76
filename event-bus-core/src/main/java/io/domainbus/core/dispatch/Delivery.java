package io.domainbus.core.dispatch;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.Registration;
import io.domainbus.core.support.EventContext;
import io.domainbus.core.support.Settlement;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Tenure;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One event for one subscription, and how its attempts have gone. Once accepted, it is guarded by the subscription's
 * lock. While its lane is lent to the {@link Letters}, what they read of it does not change.
 */
public final class Delivery {

    /** How far it has come. It can be dropped or withdrawn until it has started. */
    enum Progress {
        IN_INBOX,
        WAITING,
        STARTED,
        /** A redriven letter that has succeeded, and is still to be removed from the queue. */
        REDRIVEN,
        SETTLED
    }

    /** Takes the slot of a delivery that was withdrawn in the inbox, so that its event can be collected. */
    static final Delivery WITHDRAWN = new Delivery(
            () -> {
                throw new AssertionError("withdrawn");
            },
            EventContext.NONE,
            null);

    static {
        WITHDRAWN.progress = Progress.SETTLED;
    }

    final DomainEvent event;
    final EventContext context;
    final @Nullable Settlement settlement;
    Progress progress = Progress.IN_INBOX;
    Places.Place place = Places.Place.NONE;

    /** Rises in the order in which deliveries come to their lanes. */
    long turn;

    /** The largest {@link Batch} that it may be in. */
    int batchLimit = Integer.MAX_VALUE;

    /** The attempts that have started, not counting those before a redrive. */
    int attempts;

    @Nullable
    Failure failure;

    /** Set while it backs off. */
    @Nullable
    Registration retryTimer;

    /** Set if a durable source has a copy, and so can take it back at any time between attempts. */
    @Nullable
    Stored stored;

    /** Whether it is in the subscription's counts. A stored event is not until it starts. */
    boolean counted = true;

    private @Nullable DeadLetter letter;
    private @Nullable Tenure tenure;

    public Delivery(DomainEvent event, EventContext context, @Nullable Settlement settlement) {
        this.event = event;
        this.context = context;
        this.settlement = settlement;
    }

    /** The settlement ends when the event and its follow-ups have settled. */
    public static Delivery of(Stored stored, Settlement finished) {
        Envelope envelope = stored.envelope();
        Delivery delivery = new Delivery(envelope.event(), EventContext.of(envelope.headers(), finished), null);
        delivery.stored = stored;
        delivery.tenure = stored.tenure();
        return delivery;
    }

    static Delivery redriving(DeadLetter letter, @Nullable Tenure tenure, @Nullable Settlement finished) {
        Delivery delivery = new Delivery(letter.event(), EventContext.of(letter.headers(), finished), null);
        delivery.progress = Progress.STARTED;
        delivery.letter = letter;
        delivery.tenure = tenure;
        return delivery;
    }

    /** Returns the delivery of an inbox item. */
    static Delivery of(Object item, EventContext context) {
        return item instanceof Delivery delivery ? delivery : new Delivery((DomainEvent) item, context, null);
    }

    public static DomainEvent eventOf(Object item) {
        return item instanceof Delivery delivery ? delivery.event : (DomainEvent) item;
    }

    static boolean isPending(Object item) {
        return !(item instanceof Delivery delivery && delivery.progress == Progress.SETTLED);
    }

    public DomainEvent event() {
        return event;
    }

    public Map<String, String> headers() {
        return context.headers();
    }

    /** Returns it as its source has stored it, if it comes from one. */
    public @Nullable Envelope envelope() {
        return stored != null ? stored.envelope() : null;
    }

    /** Returns the tenure under which its source or its queue has lent it, if any. */
    public @Nullable Tenure tenure() {
        return tenure;
    }

    /** Returns the letter that it redrives, if any. */
    public @Nullable DeadLetter letter() {
        return letter;
    }

    /** Returns its latest failure, if any. */
    public @Nullable Failure failure() {
        return failure;
    }

    /** Returns the attempts that have started, those before a redrive included. */
    public int allAttempts() {
        return attempts + (letter != null ? letter.attempts() : 0);
    }

    public boolean isRedriven() {
        return progress == Progress.REDRIVEN;
    }

    /** Returns whether it has failed for the last time. */
    public boolean isExhausted() {
        return failure != null && failure.nextAttempt() == null;
    }

    boolean isAwaited() {
        return settlement != null || context.cause() != null;
    }

    /** Tells those who wait for it that it has settled. Not under the lock. */
    void announceSettled() {
        if (settlement != null) {
            settlement.settleOne();
        }
        if (context.cause() != null) {
            context.cause().settleOne();
        }
    }

    /** Tells them that it never will. Not under the lock. */
    void announceAbandoned(Supplier<RuntimeException> reason) {
        Stream.of(settlement, context.cause())
                .filter(each -> each != null && !each.done().isDone())
                .forEach(each -> each.fail(reason.get()));
    }

    boolean isTakenBack() {
        return stored != null && stored.isTakenBack();
    }

    void stopRetryTimer() {
        if (retryTimer != null) {
            retryTimer.close();
            retryTimer = null;
        }
    }
}
