package io.domainbus.sync;

import static java.util.Objects.requireNonNull;

import io.domainbus.support.Checks;
import io.domainbus.sync.Role.Need;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cadence repair: reads the recent window again and again, for writes that became visible behind the cursor. */
record Repair<T>(PageFetcher<T> fetcher, RepairWindow window, Duration every) {
    Repair {
        Checks.notNull(fetcher, "fetcher");
        Checks.notNull(window, "window");
        every = Checks.positive(every, "every");
    }

    /** Returns the role of a repair whose window trails the cursor of the named source. */
    Role<T> role(String head, Supplier<SyncState> stored) {
        Passes passes = new Passes(() -> stored.get().position(head).cursor());
        return new Role<>(
                "repair",
                Role.Kind.REPAIR,
                state -> state.position(head).cursor() == null ? Need.NOT_YET : Need.NOW,
                List.of(state -> passes.new Reading()));
    }

    /**
     * A pass's window trails the cursor as it was when the last complete pass began, so that a cursor which leaps ahead
     * between two passes, or after a restart, leaves no gap.
     */
    private final class Passes {
        private final Supplier<@Nullable Cursor> newest;
        private volatile @Nullable Cursor anchor;

        Passes(Supplier<@Nullable Cursor> newest) {
            this.newest = newest;
            this.anchor = newest.get();
        }

        private final class Reading implements Reader.Pull<T> {
            private @Nullable Walk pass;
            private @Nullable Cursor began;

            @Override
            public Step<T> next() throws Exception {
                if (pass == null) {
                    began = requireNonNull(newest.get());
                    Cursor from = Objects.requireNonNullElse(anchor, began);
                    anchor = from;
                    pass = new Walk(Direction.FORWARD, window.startBefore(from), Walk.Recorder.NOTHING);
                }
                Step<T> page = pass.page(fetcher);
                if (!page.caughtUp()) {
                    return page;
                }
                pass = null;
                return page.then(every);
            }

            @Override
            public void written(Step<T> step) {
                if (step.caughtUp()) {
                    anchor = began;
                }
            }
        }
    }
}
