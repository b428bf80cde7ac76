package io.domainbus.spi;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.Registration;
import io.domainbus.StalledAggregate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One subscription's letters in a {@link DurableDeadLetterQueue}, as one instance works on them. A letter that is due is
 * redriven by whichever instance claims it. Only an aggregate's first letter is ever claimed for that, which keeps the order.
 *
 * <p>Calls block, except for {@link #holdsClaim} and {@link #close}. A null delay means that a letter waits for an operator.
 */
public interface SharedLetters extends Registration {
    /** Takes over the letters that are kept under the subscription's former names. */
    void inherit();

    /** As {@link DeadLetterQueue#add}. With an envelope, it keeps that one's bytes and place. Throws if the tenure has ended. */
    void add(DeadLetter letter, @Nullable Envelope envelope, @Nullable Tenure tenure, @Nullable Duration dueIn);

    /** As {@link DeadLetterQueue#park}, and else as {@link #add}. A letter that is there already survives a redrive that has begun before. */
    boolean park(DeadLetter letter, @Nullable Envelope envelope, @Nullable Tenure tenure);

    boolean has(String aggregateId);

    /** Returns a page of the aggregates that have letters, in any fixed order. */
    List<String> aggregates(@Nullable String after, int limit);

    /** Returns the aggregates that have had letters longest. */
    List<StalledAggregate> stalled(int limit);

    /** Returns aggregates with a letter that is due and not claimed, the longest due first. */
    List<String> due(int limit);

    /** Makes every letter due that is waiting for its time. */
    void hurry();

    /** Makes a letter's aggregate due now, behind all that are due already. */
    void leaveDue(DeadLetter letter);

    /** Returns the aggregate's first letter, or its first that is due. Those of one stream come in the stream's order. */
    Optional<DeadLetter> first(String aggregateId, boolean mustBeDue);

    /** Returns whether a live instance has a version of this subscription that takes the letter's event. */
    boolean isTakenElsewhere(DeadLetter letter);

    /**
     * Claims a letter, in place of any other of its aggregate. Returns false if it is gone, or is another's. A claim lasts
     * until it is released, or lapses soon after its holder has closed, died or lost touch with the queue.
     */
    boolean claim(DeadLetter letter);

    /** Returns the tenure under which a claimed letter is redriven. */
    Tenure tenureOf(DeadLetter letter);

    /** Returns whether a letter of the aggregate was claimed, and the claim cannot have lapsed. */
    boolean holdsClaim(String aggregateId);

    /** Gives up the aggregate's claim, if there is one. If this throws, the claim lapses. */
    void release(String aggregateId);

    /** Removes a claimed letter that has been handled. Returns false if it is gone, or has been parked again meanwhile. */
    boolean remove(DeadLetter letter);

    /**
     * Records the latest failure of the claimed letter, unless it has become another's. The letters that are parked behind it
     * are no longer due.
     */
    void failedAgain(DeadLetter letter, @Nullable Duration dueIn);
}
