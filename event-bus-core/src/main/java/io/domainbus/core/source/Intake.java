package io.domainbus.core.source;

import static java.util.Objects.requireNonNull;

import io.domainbus.DomainEvent;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.Progress;
import io.domainbus.spi.Recipient;
import io.domainbus.spi.Source;
import io.domainbus.spi.Track;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One subscription's side of its durable sources. Safe to use from any thread. */
public final class Intake {
    private final Supplier<Dispatcher> dispatcher;
    private final BiConsumer<Dispatcher, List<Delivery>> appendToBuffer;
    private final Consumer<DomainEvent> announce;
    private final Runnable reloadLetters;
    private final Map<Source, Link> links = new ConcurrentHashMap<>();
    private final Set<Window> windows = ConcurrentHashMap.newKeySet();

    /** Held while a source hears of the opening or the closing, so that it hears of them in that order. */
    private final Object announcing = new Object();

    private final CompletableFuture<Void> left = new CompletableFuture<>();
    private final AtomicBoolean leaving = new AtomicBoolean();
    private volatile boolean closed;

    public Intake(
            Supplier<Dispatcher> dispatcher,
            BiConsumer<Dispatcher, List<Delivery>> appendToBuffer,
            Consumer<DomainEvent> announce,
            Runnable reloadLetters) {
        this.dispatcher = dispatcher;
        this.appendToBuffer = appendToBuffer;
        this.announce = announce;
        this.reloadLetters = reloadLetters;
    }

    /** Introduces the subscription to a source, unless they have met or it is closing. */
    public void join(Source source, Arrivals arrivals, boolean callerMayWait) {
        Link link = new Link(arrivals);
        synchronized (announcing) {
            if (!leaving.get() && links.putIfAbsent(source, link) == null) {
                source.opened(link, callerMayWait);
            }
        }
    }

    public void forget(Source source) {
        links.remove(source);
    }

    /** Starts no further stored event. Completes when each source has saved how far the subscription came. */
    public CompletableFuture<Void> leave() {
        if (leaving.compareAndSet(false, true)) {
            windows.forEach(Window::pause);
            List<CompletableFuture<Void>> saved = new ArrayList<>();
            synchronized (announcing) {
                links.forEach((source, link) -> saved.add(source.closing(link).toCompletableFuture()));
            }
            Stages.whenDone(Stages.allOf(saved), error -> left.complete(null));
        }
        return left;
    }

    /** Goes on from the progress that was last given out, now that the bus is rebuilt after so many heap spikes. */
    public void restart(int spikes) {
        windows.forEach(window -> window.restart(spikes));
    }

    /** Stops waiting for the events that have started. */
    public void close() {
        closed = true;
        windows.forEach(Window::close);
    }

    /** The subscription as one source and its windows see it. */
    final class Link implements Recipient {
        private final Arrivals arrivals;

        private Link(Arrivals arrivals) {
            this.arrivals = arrivals;
        }

        @Override
        public SubscriptionOptions options() {
            return dispatcher().setup().options();
        }

        @Override
        public boolean takes(Class<?> type) {
            return dispatcher().setup().handler().accepts().test(type);
        }

        @Override
        public Track open(Progress from, int maxInFlight, Track.Reader reader) {
            reloadLetters.run();
            Window window = new Window(this, from, maxInFlight, reader);
            windows.add(window);
            if (closed) {
                window.close();
            } else if (isLeaving()) {
                window.pause();
            }
            return window;
        }

        Dispatcher dispatcher() {
            return dispatcher.get();
        }

        boolean isLeaving() {
            return leaving.get();
        }

        void deliver(List<Delivery> stored) {
            for (Delivery delivery : stored) {
                if (arrivals.isNew(requireNonNull(delivery.envelope()))) {
                    announce.accept(delivery.event());
                }
            }
            if (dispatcher().buffer().isLossy()) {
                appendToBuffer.accept(dispatcher(), stored);
            } else {
                dispatcher().feed(stored);
            }
        }

        void closed(Window window) {
            windows.remove(window);
        }
    }
}
