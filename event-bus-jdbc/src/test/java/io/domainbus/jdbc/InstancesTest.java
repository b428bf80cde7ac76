package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventHandler;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.JdkEventBus;
import java.time.Duration;
import java.util.function.UnaryOperator;

/** For tests with several instances of a service on one database. */
abstract class InstancesTest extends DatabaseTest {
    /** Makes the relay's housekeeping come round four times a second. */
    static final Duration SHORT_LEASE = Duration.ofMillis(300);

    static final Duration IMPATIENCE = Duration.ofMillis(200);

    final Recorder mail = new Recorder();
    final Recorder search = new Recorder();

    StoredSubscription stored(String name) {
        return stores().subscriptions().list().stream()
                .filter(each -> each.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    /** Returns an instance whose health soon objects. */
    Instance impatient(UnaryOperator<JdbcStores.Builder> settings) {
        return new Instance(settings, JdkEventBus.builder().unwellAfter(IMPATIENCE));
    }

    final class Instance {
        final JdbcStores stores;
        final EventBus bus;
        OutboxRelay relay;

        Instance() {
            this(UnaryOperator.identity());
        }

        Instance(UnaryOperator<JdbcStores.Builder> settings) {
            this(settings, JdkEventBus.builder());
        }

        private Instance(UnaryOperator<JdbcStores.Builder> settings, JdkEventBus.Builder engine) {
            stores = settings.apply(database.stores().pollInterval(Duration.ofMillis(50)))
                    .build();
            bus = engine.deadLetters(stores.deadLetters()).build();
            closeLater(() -> Await.done(bus.closeAsync(Duration.ZERO)));
        }

        @CanIgnoreReturnValue
        Instance with(String name, EventHandler<DomainEvent> handler) {
            return with(DomainEvent.class, named(name), handler);
        }

        @CanIgnoreReturnValue
        Instance with(
                Class<? extends DomainEvent> type, SubscriptionOptions options, EventHandler<DomainEvent> handler) {
            bus.subscribe(type, options, handler);
            return this;
        }

        @CanIgnoreReturnValue
        Instance start() {
            relay = relay(stores, bus);
            return this;
        }

        @CanIgnoreReturnValue
        Instance drain() {
            Await.done(relay.whenDrained());
            return this;
        }

        void stop() {
            relay.close();
            bus.close();
        }
    }
}
