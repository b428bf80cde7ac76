package io.domainbus.core;

import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.domainbus.InlineHandlerException;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.annotation.OnARealBus;
import io.domainbus.spi.TwoStepPublisher;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TwoStepPublisherTest extends OnARealBus {
    private final TwoStepPublisher steps = (TwoStepPublisher) bus;
    private final List<String> inline = new ArrayList<>();

    @BeforeEach
    void subscribe() {
        bus.subscribeAll(event -> calls.add(event.aggregateId()));
        bus.subscribeAll(SubscriptionOptions.defaults().inline(), event -> {
            if (event.aggregateId().equals("cause")) {
                steps.publishInline(List.of(placed("inline", 1)));
                steps.publishQueued(List.of(placed("queued", 1)));
                bus.publish(placed("both", 1));
            } else if (event.aggregateId().equals("bad")) {
                throw new IllegalStateException("no");
            }
            inline.add(event.aggregateId());
        });
    }

    @Test
    void eachStepReachesItsOwnHandlersAlsoFromAnInlineHandler() {
        steps.publishInline(List.of(placed("cause", 1)));
        awaitIdle();

        assertThat(inline).containsExactly("cause", "inline", "both");
        assertThat(calls).containsExactlyInAnyOrder("queued", "both");
    }

    @Test
    void anInlineFailureReachesThePublisher() {
        assertThatExceptionOfType(InlineHandlerException.class)
                .isThrownBy(() -> steps.publishInline(List.of(placed("bad", 1))));
        awaitIdle();

        assertThat(calls).isEmpty();
    }
}
