package io.domainbus.core;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusClosedException;
import io.domainbus.BusScheduler;
import io.domainbus.core.publish.Publisher;
import io.domainbus.core.source.Arrivals;
import io.domainbus.spi.Feed;
import io.domainbus.spi.Source;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The durable sources that are attached to a bus. It introduces each of them to each subscription. */
final class Feeds {
    private final BusScheduler scheduler;
    private final Publisher publisher;
    private final Subscriptions subscriptions;
    private final List<Attached> attached = new CopyOnWriteArrayList<>();

    @GuardedBy("this")
    private boolean refusing;

    Feeds(BusScheduler scheduler, Publisher publisher, Subscriptions subscriptions) {
        this.scheduler = scheduler;
        this.publisher = publisher;
        this.subscriptions = subscriptions;
    }

    Feed attach(Source source) {
        Attached feed = new Attached(source);
        synchronized (this) {
            if (refusing) {
                throw new BusClosedException("The bus is closed, and takes no feed");
            }
            attached.add(feed);
        }
        subscriptions.all().forEach(each -> each.intake().join(source, feed.arrivals, false));
        return feed;
    }

    void opened(BusSubscription subscription) {
        attached.forEach(feed -> subscription.intake().join(feed.source, feed.arrivals, feed.callerMayWait()));
    }

    synchronized void refuseNew() {
        refusing = true;
    }

    void close() {
        attached.forEach(feed -> feed.source.busClosed());
        attached.clear();
    }

    private final class Attached implements Feed {
        final Source source;
        final Arrivals arrivals = new Arrivals();

        Attached(Source source) {
            this.source = source;
        }

        @Override
        public boolean callerMayWait() {
            return scheduler.mayBlock() && !publisher.isInHandler();
        }

        @Override
        public void close() {
            attached.remove(this);
            subscriptions.all().forEach(each -> each.intake().forget(source));
        }
    }
}
