package io.domainbus.sync.source;

import java.util.concurrent.atomic.AtomicInteger;

/** Requests step after step. At most one request is under way: the next is made by whoever finds there is room. */
final class PullRun<R extends Reading> extends Run<R> {
    private final Reader.Pull<R> reader;

    /** How many more steps may be read; -1 while the next request waits for room. */
    private final AtomicInteger room = new AtomicInteger(ReadAhead.LEAST);

    PullRun(Reader.Pull<R> reader, Backend backend, Outlet<R> outlet) {
        super(backend, outlet);
        this.reader = reader;
    }

    @Override
    void proceed() {
        if (room.getAndDecrement() > 0) {
            requests.make(this::read);
        }
    }

    @Override
    void written(R step) {
        reader.written(step);
        int regained = readAhead.regain(step.size());
        if (regained > 0 && room.getAndAdd(regained) < 0) {
            requests.make(this::read);
        }
    }

    private void read() throws Exception {
        R step = reader.next();
        emit(step);
        if (step.pause() == Pause.NONE) {
            proceed();
        }
    }
}
