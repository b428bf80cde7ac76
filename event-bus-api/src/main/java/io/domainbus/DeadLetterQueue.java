package io.domainbus;

import io.domainbus.support.Checks;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The port that stores dead letters. The write side is the bus's to call; operators go through {@link Subscription}.
 *
 * <p>Calls come from several threads, and may block. A write that throws, as it must when the queue is full, is
 * repeated, and its event stays in the subscription's buffer meanwhile.
 */
public interface DeadLetterQueue extends DeadLetters {
    /** Returns a queue on the heap that holds 100,000 letters for each subscription. */
    static DeadLetterQueue inMemory() {
        return inMemory(100_000);
    }

    /**
     * As {@link #inMemory()}, with room for at least 1. A full queue refuses letters, and evicts none. So that one
     * aggregate cannot fill it, it also refuses a further letter of one that has more than a quarter of the room that
     * is left.
     */
    static DeadLetterQueue inMemory(int capacityPerSubscription) {
        return new InMemoryDeadLetterQueue(Checks.atLeast(1, capacityPerSubscription, "capacity"));
    }

    /** Stores a letter at the end. One with the same subscription and event id is replaced in its place instead. */
    void add(DeadLetter letter);

    /**
     * Stores a letter behind its aggregate's others. One with the same subscription and event id is left as it is.
     *
     * @return false, having stored nothing, if the aggregate has no letter in that subscription
     */
    boolean park(DeadLetter letter);

    /** Removes a letter, and returns whether it was there. */
    boolean remove(String subscription, UUID eventId);

    /** Returns the subscription's letter of an event, if it has one. */
    Optional<DeadLetter> find(String subscription, UUID eventId);

    /** Returns an aggregate's letters, oldest first. */
    List<DeadLetter> lettersOf(String subscription, String aggregateId, int limit);

    /** Returns each aggregate that has letters in a subscription, the one with the oldest letter first. */
    List<Backlog> backlogs(String subscription);

    /** An aggregate's first letter, and how many letters it has in all. */
    record Backlog(DeadLetter first, long size) {}
}
