package io.domainbus.core.publish;

import io.domainbus.core.dispatch.Dispatcher;
import org.jspecify.annotations.Nullable;

/**
 * Who makes a call.
 *
 * @param handler the subscription whose handler it is, if that is known
 * @param reserve how far it may fill a bounded buffer beyond the capacity; zero for an outside publisher
 */
record Origin(@Nullable Dispatcher handler, int reserve) {
    static final Origin OUTSIDE = new Origin(null, 0);

    boolean isOutside() {
        return reserve == 0;
    }
}
