package io.domainbus;

import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.contract.DeadLetterQueueContract;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InMemoryDeadLetterQueueTest extends DeadLetterQueueContract {
    @Override
    protected DeadLetterQueue newQueue() {
        return DeadLetterQueue.inMemory();
    }

    @Test
    void aFullQueueRefusesNewLettersOfThatSubscriptionAlone() {
        DeadLetterQueue queue = DeadLetterQueue.inMemory(1);
        queue.add(dead("mail", placed("a", 1)));

        assertThatExceptionOfType(EventBusException.class)
                .isThrownBy(() -> queue.add(dead("mail", placed("b", 1))))
                .withMessageContainingAll("full", "mail");
        assertThatExceptionOfType(EventBusException.class).isThrownBy(() -> queue.park(parked("mail", paid("a", 2))));
        queue.add(dead("audit", placed("b", 1)));

        assertThat(queue.countsBySubscription()).isEqualTo(Map.of("mail", 1L, "audit", 1L));
    }

    @Test
    void aFullQueueStillUpdatesTheLettersItHas() {
        DeadLetterQueue queue = DeadLetterQueue.inMemory(1);
        DomainEvent event = placed("a", 1);
        queue.add(parked("mail", event));

        queue.add(dead("mail", event));

        assertThat(queue.list("mail", 10)).extracting(DeadLetter::retryCount).containsExactly(3);
    }

    @Test
    void refusesACapacityBelowOne() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DeadLetterQueue.inMemory(0))
                .withMessageContaining("capacity");
    }
}
