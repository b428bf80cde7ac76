package io.domainbus.jdbc.relay;

import io.domainbus.jdbc.log.Log;

/** The database as an instance has known it, until it turns out to have gone back. Only the feeder changes it. */
final class History {
    volatile Log.Anchor anchor;
    volatile boolean broken;

    History(Log.Anchor anchor) {
        this.anchor = anchor;
    }
}
