package io.domainbus.core;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusClosedException;
import io.domainbus.BusScheduler;
import io.domainbus.Registration;
import io.domainbus.core.health.Monitor;
import io.domainbus.core.publish.Publisher;
import io.domainbus.core.source.Arrivals;
import io.domainbus.core.support.Environment;
import io.domainbus.core.support.EventLog;
import io.domainbus.spi.DurableSubscriptions;
import io.domainbus.spi.Feed;
import io.domainbus.spi.Source;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** The durable sources that are attached to a bus. It introduces each of them to each subscription. */
final class Feeds {
    private final BusScheduler scheduler;
    private final Publisher publisher;
    private final Subscriptions subscriptions;
    private final Monitor monitor;
    private final EventLog log;
    private final List<Attached> attached = new CopyOnWriteArrayList<>();

    @GuardedBy("this")
    private boolean refusing;

    Feeds(Environment environment, Publisher publisher, Subscriptions subscriptions, Monitor monitor) {
        scheduler = environment.scheduler();
        log = environment.log();
        this.publisher = publisher;
        this.subscriptions = subscriptions;
        this.monitor = monitor;
    }

    Feed attach(Source source) {
        Attached feed;
        synchronized (this) {
            if (refusing) {
                throw new BusClosedException("The bus is closed, and takes no feed");
            }
            feed = new Attached(source);
            attached.add(feed);
            feed.mender.start();
        }
        subscriptions.all().forEach(each -> each.intake().join(source, feed.arrivals, false));
        return feed;
    }

    void opened(BusSubscription subscription) {
        attached.forEach(feed -> subscription.intake().join(feed.source, feed.arrivals, feed.callerMayWait()));
    }

    Optional<DurableSubscriptions> durableSubscriptions() {
        return attached.stream()
                .flatMap(feed -> feed.source.durableSubscriptions().stream())
                .findFirst();
    }

    synchronized void refuseNew() {
        refusing = true;
    }

    void close() {
        attached.forEach(feed -> feed.mender.close());
        attached.forEach(feed -> feed.source.busClosed());
        attached.clear();
    }

    private final class Attached implements Feed {
        final Source source;
        final Arrivals arrivals = new Arrivals();
        final Mender mender = new Mender(subscriptions, log);

        final Registration watching;

        Attached(Source source) {
            this.source = source;
            watching = monitor.watch(source);
        }

        @Override
        public boolean callerMayWait() {
            return scheduler.mayBlock() && !publisher.isInHandler();
        }

        @Override
        public void close() {
            attached.remove(this);
            watching.close();
            mender.close();
            subscriptions.all().forEach(each -> each.intake().forget(source));
        }
    }
}
