package io.domainbus.testkit;

import static java.util.Objects.requireNonNull;

import io.domainbus.Health;
import io.domainbus.SubscriptionOptions;
import io.domainbus.spi.DurableSubscriptions;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Progress;
import io.domainbus.spi.Recipient;
import io.domainbus.spi.Source;
import io.domainbus.spi.Track;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** Lets a durable source feed the test bus: what it offers is handled on its thread, as any caller's events are. */
final class SourceOnTurn implements Source {
    private final Source source;
    private final ManualScheduler scheduler;
    private final Map<Recipient, Recipient> standIns = new ConcurrentHashMap<>();

    SourceOnTurn(Source source, ManualScheduler scheduler) {
        this.source = source;
        this.scheduler = scheduler;
    }

    @Override
    public void opened(Recipient recipient, boolean callerMayWait) {
        source.opened(standIns.computeIfAbsent(recipient, StandIn::new), callerMayWait);
    }

    /** Virtual time cannot wait for a real thread, so the source saves its progress after the close. */
    @Override
    public CompletionStage<Void> closing(Recipient recipient) {
        source.closing(requireNonNull(standIns.remove(recipient)));
        return CompletableFuture.completedStage(null);
    }

    @Override
    public void busClosed() {
        source.busClosed();
    }

    @Override
    public Health look() {
        return source.look();
    }

    @Override
    public Health unheard() {
        return source.unheard();
    }

    @Override
    public Optional<DurableSubscriptions> durableSubscriptions() {
        return source.durableSubscriptions();
    }

    private final class StandIn implements Recipient {
        private final Recipient real;

        StandIn(Recipient real) {
            this.real = real;
        }

        @Override
        public SubscriptionOptions options() {
            return real.options();
        }

        @Override
        public boolean takes(Class<?> type) {
            return real.takes(type);
        }

        @Override
        public Track open(Progress from, int maxInFlight, Track.Reader reader) {
            return new OnTurn(real.open(from, maxInFlight, reader), scheduler);
        }
    }

    private record OnTurn(Track real, ManualScheduler scheduler) implements Track {
        @Override
        public void offer(long after, List<Envelope> events, long upTo) {
            scheduler.run(() -> real.offer(after, events, upTo));
        }

        @Override
        public long wanted() {
            return real.wanted();
        }

        @Override
        public Progress progress() {
            return real.progress();
        }

        @Override
        public Status status() {
            return real.status();
        }

        @Override
        public String explain() {
            return real.explain();
        }

        @Override
        public void pause() {
            real.pause();
        }

        @Override
        public void resume() {
            real.resume();
        }

        @Override
        public void close() {
            real.close();
        }
    }
}
