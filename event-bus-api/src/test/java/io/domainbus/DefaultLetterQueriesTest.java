package io.domainbus;

import io.domainbus.contract.DeadLetterQueueContract;
import io.domainbus.contract.FlakyQueue;

/** An application's own queue gets filters and kinds of error without implementing them. */
class DefaultLetterQueriesTest extends DeadLetterQueueContract {
    @Override
    protected DeadLetterQueue newQueue() {
        return new FlakyQueue();
    }
}
