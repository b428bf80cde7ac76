package io.domainbus.contract;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.label;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.shipped;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.BusObserver;
import io.domainbus.DomainEvent;
import io.domainbus.EventHandler;
import io.domainbus.Subscribe;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.Test;

/** A handler that could not work is refused, and observers hear of what is published. */
abstract class SubscribingRules extends BusScenario {
    SubscribingRules(BusFixture fixture) {
        super(fixture);
    }

    private CompletableFuture<Void> sendAsync(DomainEvent event) {
        return CompletableFuture.failedFuture(new IOException("503"));
    }

    private static Flow.Publisher<Void> sendReactively(DomainEvent event) {
        return subscriber -> {};
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // that is the mistake
    void aReferenceToAMethodThatReturnsAStageIsRefusedAsABlockingHandler() {
        List<EventHandler<DomainEvent>> handlers =
                List.of(this::sendAsync, probe::handleAsync, bus()::publishAsync, SubscribingRules::sendReactively);

        for (EventHandler<DomainEvent> handler : handlers) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> bus().subscribe(Placed.class, handler))
                    .withMessageMatching("The handler .*::\\w+ returns .* use subscribeAsync");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> bus().subscribeAll(named("all").inline(), handler));
        }
        assertThat(bus().subscriptions()).isEmpty();
    }

    @Test
    void aReferenceToAnyOtherMethodIsTakenWhateverItCaptures() {
        List<Object> notSerializable = Collections.synchronizedList(new ArrayList<>(List.of(new Object())));
        bus().subscribeAll(notSerializable::add);

        publish("a1");
        idle();

        assertThat(notSerializable).hasSize(2);
    }

    static final class Absent {}

    /** Loaded without {@link Absent}, as if that were an optional dependency. */
    public static final class Listener {
        @Subscribe
        public void on(DomainEvent event) {}

        void trace(Absent tracer) {}
    }

    @Test
    void aSubscriberWhoseOtherMethodNamesAnAbsentClassIsRefusedWithTheReason() throws Exception {
        byte[] code;
        try (InputStream file = Listener.class.getResourceAsStream("SubscribingRules$Listener.class")) {
            code = file.readAllBytes();
        }
        ClassLoader without = new ClassLoader(getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.equals(Absent.class.getName())) {
                    throw new ClassNotFoundException(name);
                }
                return name.equals(Listener.class.getName())
                        ? defineClass(name, code, 0, code.length)
                        : super.loadClass(name, resolve);
            }
        };
        Object listener =
                without.loadClass(Listener.class.getName()).getConstructor().newInstance();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus().register(listener))
                .withMessageContainingAll("Cannot register", "Listener", "Absent");
    }

    @Test
    void anObserverHearsOnceOfEachAcceptedEventAndOfNoRefusedOne() {
        Queue<String> published = new ConcurrentLinkedQueue<>();
        bus().observe(new BusObserver() {
            @Override
            public void onPublished(DomainEvent event) {
                published.add(label(event));
            }
        });
        bus().subscribe(Placed.class, probe::handle);
        bus().subscribe(Paid.class, named("totals").inline(), event -> {
            if (event.aggregateVersion() == 2) {
                bus().publish(shipped("followUp", 1));
            }
        });

        publish("a1");
        bus().publishAllAsync(events("a2", "a3"));
        bus().publishAndSettle(events("a4"));
        bus().publish(paid("inline", 1));
        bus().publish(paid("inline", 2));
        bus().publish(shipped("unrouted", 1));
        bus().close();
        bus().publishAsync(paid("refused", 1));

        assertThat(published).containsExactly("a1", "a2", "a3", "a4", "inline1", "inline2", "followUp1", "unrouted1");
    }
}
