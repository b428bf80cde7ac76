package io.domainbus.testkit;

import static io.domainbus.SubscriptionOptions.named;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BusObserver;
import io.domainbus.Subscription;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ObserverOrderTest {
    @Test
    void aNewObserverNeverHearsOfASubscriptionAfterItsClose() {
        TestEventBus bus = TestEventBus.create();
        bus.subscribeAll(named("a"), event -> {});
        Subscription b = bus.subscribeAll(named("b"), event -> {});
        Set<String> open = new HashSet<>();

        bus.observe(new BusObserver() {
            @Override
            public void onSubscribed(Subscription subscription) {
                open.add(subscription.name());
                b.close(); // stands for another thread's close
            }

            @Override
            public void onClosed(Subscription subscription) {
                open.remove(subscription.name());
            }
        });

        assertThat(open).containsExactly("a");
    }
}
