package io.domainbus.sync;

import java.util.concurrent.atomic.AtomicInteger;

/** Requests step after step. At most one request is under way: the next is made by whoever finds there is room. */
final class PullRun<T> extends Run<T> {
    private final Reader.Pull<T> reader;

    /** How many more steps may be read; -1 while the next request waits for room. */
    private final AtomicInteger room = new AtomicInteger(ReadAhead.LEAST);

    PullRun(Reader.Pull<T> reader, Outlet<T> outlet) {
        super(outlet);
        this.reader = reader;
    }

    @Override
    void proceed() {
        if (room.getAndDecrement() > 0) {
            requests.make(this::read);
        }
    }

    @Override
    void written(Step<T> step) {
        reader.written(step);
        int regained = readAhead.regain(step.entities().size());
        if (regained > 0 && room.getAndAdd(regained) < 0) {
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
