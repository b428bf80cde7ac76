package io.domainbus.core.publish;

import org.jspecify.annotations.Nullable;

/** A call in the {@link WaitingRoom}. Waiters are ordered by their turns. */
final class Waiter implements Comparable<Waiter> {
    final Publication call;
    final long turn;

    /** What it met first, and towards whose limit its events count. */
    final Obstacle charged;

    /** What it waits for now; null while it stands behind another call. */
    @Nullable
    Obstacle obstacle;

    Waiter(Publication call, long turn, Obstacle charged) {
        this.call = call;
        this.turn = turn;
        this.charged = charged;
    }

    @Override
    public int compareTo(Waiter other) {
        return Long.compare(turn, other.turn);
    }
}
