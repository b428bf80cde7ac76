package io.domainbus.sync;

import static java.util.Objects.requireNonNull;

import io.domainbus.support.Checks;
import io.domainbus.sync.Role.Need;
import io.domainbus.sync.source.Pause;
import io.domainbus.sync.source.Reader;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the recent window again and again, for writes that became visible behind the cursor. */
record Repair<T>(PageFetcher<T> fetcher, RepairWindow window, Duration every) {
    static final String NAME = "repair";

    Repair {
        Checks.notNull(fetcher, "fetcher");
        Checks.notNull(window, "window");
        every = Checks.positive(every, "every");
    }

    /** Returns the role of a repair whose window trails the cursor of the named source. */
    Role<T> role(String head, Supplier<SyncState> stored) {
        Passes passes = new Passes(() -> stored.get().position(head).cursor());
        return new Role<>(
                NAME,
                Role.Kind.UPKEEP,
                state -> state.position(head).cursor() == null ? Need.NOT_YET : Need.NOW,
                List.of(context -> passes.new Pass()));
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

        private final class Pass implements Reader.Pull<Step<T>> {
            private @Nullable Walk pass;
            private @Nullable Cursor began;

            @Override
            public Step<T> next() throws Exception {
                if (pass == null) {
                    began = requireNonNull(newest.get());
                    Cursor from = Objects.requireNonNullElse(anchor, began);
                    anchor = from;
                    pass = new Walk(Direction.FORWARD, window.startBefore(from), Walk.Recorder.NOTHING).withoutProbes();
                }
                Step<T> page = pass.page(fetcher);
                if (!page.caughtUp() && !isBeyond(page, requireNonNull(began))) {
                    return page;
                }
                pass = null;
                return page.caughtUp(true).then(Pause.of(every));
            }

            /** On a busy backend no page is empty, so a pass ends where the newest cursor stood at its start. */
            private boolean isBeyond(Step<T> page, Cursor end) {
                return page.entities().stream()
                        .anyMatch(entity -> entity.updateKey().compareTo(end.updateKey()) > 0);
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
