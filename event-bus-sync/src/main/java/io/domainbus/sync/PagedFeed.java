package io.domainbus.sync;

import io.domainbus.support.Checks;
import io.domainbus.sync.source.Reader;
import org.jspecify.annotations.Nullable;

/**
 * A backend's pages beyond a cursor.
 *
 * @param schedule null to stop after the last page
 */
record PagedFeed<T>(PageFetcher<T> fetcher, @Nullable Schedule schedule) {
    PagedFeed {
        Checks.notNull(fetcher, "fetcher");
    }

    Reader.Pull<Step<T>> reader(Walk walk) {
        return () -> {
            Step<T> page = walk.page(fetcher);
            return schedule == null ? page : page.then(schedule.after(page.caughtUp()));
        };
    }

    /** Returns the pass over all pages in that direction, at the schedule's pace. */
    Listing<T> listing(Direction direction) {
        return (name, context) -> reader(new Walk(direction, context.state().cursor(name), Walk.Recorder.at(name)));
    }
}
