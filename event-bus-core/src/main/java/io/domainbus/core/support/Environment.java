package io.domainbus.core.support;

import io.domainbus.BusObserver;
import io.domainbus.BusScheduler;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;

/** What every part of one bus works with. */
public record Environment(BusScheduler scheduler, EventLog log, Observers observers, Replies replies) {

    public static Environment of(BusScheduler scheduler, Logger logger, List<BusObserver> observers) {
        EventLog log = new EventLog(logger, "The bus", scheduler);
        return new Environment(scheduler, log, new Observers(observers, log), new Replies(scheduler));
    }

    public Instant now() {
        return scheduler.clock().instant();
    }
}
