package io.domainbus.sync.paging;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Notices, in constant space, that a series of positions has come back to an earlier one (Brent's algorithm). */
public final class LoopDetector {
    private @Nullable Object landmark;
    private long moves;

    /** Records a move, and returns whether it stands still or closes a loop. */
    public boolean returns(@Nullable Object from, @Nullable Object to) {
        if (Long.bitCount(++moves) == 1) {
            landmark = from;
        }
        return Objects.equals(from, to) || Objects.equals(landmark, to);
    }

    public void reset() {
        moves = 0;
    }
}
