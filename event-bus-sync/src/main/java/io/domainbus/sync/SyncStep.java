package io.domainbus.sync;

import io.domainbus.support.Checks;
import io.domainbus.sync.source.Pause;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a custom strategy has read, with the state to store beside it in one transaction. Immutable. Unless told
 * otherwise the strategy is asked for its next step at once, and its state must then have changed.
 *
 * @param <B> a list of entities, or a single item's value
 */
public final class SyncStep<B> {
    private final @Nullable B payload;
    private final @Nullable String state;
    private final boolean caughtUp;
    private final @Nullable Pause pause;

    private SyncStep(@Nullable B payload, @Nullable String state, boolean caughtUp, @Nullable Pause pause) {
        this.payload = payload;
        this.state = state;
        this.caughtUp = caughtUp;
        this.pause = pause;
    }

    /** Applies the entities, or replaces the item, and stores the state. */
    public static <B> SyncStep<B> apply(B payload, @Nullable String state) {
        return new SyncStep<>(Checks.notNull(payload, "A step's payload"), state, false, Pause.NONE);
    }

    /** Stores the state alone. */
    public static <B> SyncStep<B> skip(@Nullable String state) {
        return new SyncStep<>(null, state, false, Pause.NONE);
    }

    /**
     * Says that everything the backend holds has now been read. It completes {@link SyncControl#caughtUp}, and after a
     * reload it removes the rows that were not read again.
     */
    public SyncStep<B> caughtUp() {
        return new SyncStep<>(payload, state, true, pause);
    }

    /** Waits before the next step. A stream sets its own pace and ignores this. */
    public SyncStep<B> thenWait(Duration delay) {
        return new SyncStep<>(payload, state, caughtUp, Pause.of(Checks.positive(delay, "delay")));
    }

    /** Makes this the last step, and implies {@link #caughtUp}. */
    public SyncStep<B> thenComplete() {
        return new SyncStep<>(payload, state, true, null);
    }

    @Nullable
    String state() {
        return state;
    }

    <T> Step<T> toStep(String source, Function<B, List<Entity<T>>> entities) {
        return new Step<>(
                payload == null ? List.of() : SyncPage.from(entities.apply(payload)),
                Precedence.FEED,
                (stored, changes) -> stored.withToken(source, state),
                caughtUp,
                pause);
    }
}
