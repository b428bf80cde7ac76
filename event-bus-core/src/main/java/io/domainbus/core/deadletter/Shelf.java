package io.domainbus.core.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.Registration;
import io.domainbus.StalledAggregate;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.LentLane;
import io.domainbus.spi.Tenure;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The dead-letter queue as one subscription uses it. What the queue throws is passed on. */
interface Shelf extends Registration {
    /** Returns false if there is certainly nothing to {@link #load}. From any thread. */
    boolean mayHaveUnknownLetters();

    /** Learns which aggregates have letters that an earlier run or another instance has stored. */
    void load();

    /** Hears that other instances may have stored letters of any aggregate. From any thread, without blocking. */
    void doubt();

    /** Makes sure that the backlog knows whether it is parked. */
    void recall(Backlog backlog, LentLane lane);

    void add(DeadLetter letter, Delivery of);

    /** Returns false if the aggregate has no letter to park behind. */
    boolean park(DeadLetter letter, Delivery of);

    /** Notes the letter that is the aggregate's first now or, where nothing is parked, one of its letters. */
    void note(Backlog backlog, DeadLetter letter);

    /** Returns the next letters to redrive, or none if the redrive is over. */
    List<DeadLetter> next(Backlog backlog, boolean automatic);

    /** Returns false if another instance is working on the letter. */
    boolean claim(DeadLetter letter);

    /** From any thread, without blocking. */
    boolean holdsClaim(String aggregateId);

    void release(String aggregateId);

    /** Returns whether a letter must outlast the follow-ups of its redrive, which a crash would lose. */
    boolean isDurable();

    /** Removes a letter that has been handled. Returns false if it may still be there by right. */
    boolean remove(DeadLetter letter);

    void failedAgain(DeadLetter letter);

    /** Returns the aggregates that have letters, which it may read as it goes. */
    Iterator<String> aggregates();

    /** Returns the parked aggregates that have no lane to speak for them. From any thread. */
    List<StalledAggregate> stalled(int limit);

    Plan plan();

    /** Returns the tenure under which a claimed letter is redriven, if the queue grants any. */
    default @Nullable Tenure tenureOf(DeadLetter letter) {
        return null;
    }
}
