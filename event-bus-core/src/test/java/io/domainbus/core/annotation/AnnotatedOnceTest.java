package io.domainbus.core.annotation;

import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.DomainEvent;
import io.domainbus.EventSubscriber;
import io.domainbus.OnceRunner;
import io.domainbus.Subscribe;
import io.domainbus.SubscriptionOptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AnnotatedOnceTest extends OnARealBus {
    private final OnceRunner skippingB = (subscription, events, handler) -> {
        List<DomainEvent> fresh = events.stream()
                .filter(event -> !event.aggregateId().equals("b"))
                .toList();
        if (!fresh.isEmpty()) {
            handler.handle(fresh);
        }
    };

    @EventSubscriber(name = "charges", once = true)
    class Charges {
        @Subscribe
        void on(List<DomainEvent> events) {
            events.forEach(event -> calls.add(event.aggregateId()));
        }
    }

    @Test
    void withoutARunnerItIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.register(new Charges()))
                .withMessageContaining("once = true");
    }

    @Test
    void theHandlerGetsOnlyWhatTheRunnerPassesOn() {
        bus.register(new Charges(), options -> options.once(skippingB));

        deliver(placed("a", 1), placed("b", 1), placed("c", 1));
        deliver(placed("b", 2));

        assertThat(calls).containsExactly("a", "c");
    }

    @Test
    void whatCannotTakeEffectOnceIsRefused() {
        SubscriptionOptions once = SubscriptionOptions.defaults().once(skippingB);

        assertThatIllegalArgumentException().isThrownBy(once::inline).withMessageContaining("once");
        assertThatIllegalArgumentException().isThrownBy(once::onEveryInstance).withMessageContaining("once");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.subscribeAll(once, event -> {}))
                .withMessageContaining("needs a name");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.subscribeAsync(
                        DomainEvent.class, once.name("a"), event -> CompletableFuture.completedStage(null)))
                .withMessageContaining("returns a stage");
    }
}
