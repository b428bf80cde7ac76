package io.domainbus.sync;

import java.util.concurrent.atomic.AtomicInteger;

/** Requests step after step. At most one request is under way: the next is made by whoever finds there is room. */
final class PullRun<T> extends Run<T> {
    private final Reader.Pull<T> reader;

    /** The steps not yet written, plus one while the reader wants another. Past the limit, that wish is waiting. */
    private final AtomicInteger claims = new AtomicInteger();

    PullRun(Reader.Pull<T> reader, Outlet<T> outlet) {
        super(outlet);
        this.reader = reader;
    }

    @Override
    void proceed() {
        if (claims.incrementAndGet() <= READ_AHEAD) {
            requests.make(this::read);
        }
    }

    @Override
    void written(Step<T> step) {
        reader.written(step);
        if (claims.getAndDecrement() > READ_AHEAD) {
            requests.make(this::read);
        }
    }

    @Override
    boolean pauses() {
        return true;
    }

    private void read() throws Exception {
        Step<T> step = reader.next();
        emit(step);
        if (step.continuesAtOnce()) {
            proceed();
        }
    }
}
