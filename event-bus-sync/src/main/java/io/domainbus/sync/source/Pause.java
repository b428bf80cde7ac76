package io.domainbus.sync.source;

import java.time.Duration;

/** The wait before a reader's next request. It begins once all that has been read is written. */
@FunctionalInterface
public interface Pause {
    /** The next request does not even wait for the writer. */
    Pause NONE = quietPolls -> Duration.ZERO;

    /** For a reader whose next request depends on the stored state. */
    Pause UNTIL_WRITTEN = quietPolls -> Duration.ZERO;

    static Pause of(Duration delay) {
        return quietPolls -> delay;
    }

    /** Returns its length, given how many polls in a row have changed no row. */
    Duration after(int quietPolls);
}
