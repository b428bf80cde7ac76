package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.testkit.TestEventBus;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A durable store beside a bus whose dead letters die with the process. */
class LettersInMemoryTest extends OnVirtualTime {
    private final List<String> handled = new ArrayList<>();
    private boolean down = true;

    @Test
    void anEventThatBecameALetterIsPublishedAgainAfterARestart() {
        store.durable = true;
        subscribe(bus);
        start(backend.rows(1, 6).paginated());
        engine.close();
        assertThat(handled).containsExactly("1", "2");

        down = false;
        try (TestEventBus next = TestEventBus.create();
                SyncEngine restarted = SyncEngine.builder(next).store(store).build()) {
            subscribe(next);
            restarted
                    .collection("todos", String.class)
                    .strategy(backend.paginated())
                    .start();
            next.advance(SECOND);
        }

        assertThat(handled).containsExactly("1", "2", "3", "4", "5", "6");
        assertThat(unsettled()).isEmpty();
    }

    @Test
    void theStoreForgetsAnEventOnceItsLetterHasBeenRedriven() {
        store.durable = true;
        Subscription search = subscribe(bus);
        start(backend.rows(1, 6).polling(Schedule.whenIdle(SECOND)));
        bus.advance(MINUTE);
        assertThat(unsettled()).extracting(BatchApplied::aggregateVersion).containsExactly(2L, 3L);

        down = false;
        assertThat(search.redrive("todos")).isCompleted();
        bus.advance(MINUTE);

        assertThat(unsettled()).isEmpty();
    }

    private Subscription subscribe(EventBus on) {
        return on.subscribe(
                BatchApplied.class, SubscriptionOptions.named("search").retry(RetryPolicy.none()), event -> {
                    if (down && event.upserted().contains("3")) {
                        throw new IllegalStateException("search is down");
                    }
                    handled.addAll(event.upserted());
                });
    }

    private List<BatchApplied> unsettled() {
        return store.partition(new PartitionId("todos", null), String.class).unsettled();
    }
}
