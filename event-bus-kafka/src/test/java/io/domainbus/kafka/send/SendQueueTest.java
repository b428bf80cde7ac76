package io.domainbus.kafka.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.kafka.Step;
import io.domainbus.kafka.format.RecordFormat;
import io.domainbus.kafka.send.Call.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SendQueueTest {
    private final RuntimeException rejection = new IllegalStateException("rejected");

    private final RecordFormat format = new RecordFormat("events", "/events", Step.CODEC, type -> false);
    private long now;
    private final SendQueue queue = new SendQueue("the topic", () -> now);

    @Test
    void anAggregateHasOneRecordUnderWayWhileOthersGoAhead() {
        var unused = offer(Step.of("a", 1), Step.of("a", 2), Step.of("b", 1));

        Run a = queue.pollReady();
        assertThat(storeAll()).containsExactly("b:1");
        queue.stored(a);
        assertThat(storeAll()).containsExactly("a:2");
    }

    @Test
    void aRepeatMayStartAtTheFailedEventOrBeforeItButNotAfter() {
        Step[] events = {Step.of("a", 1), Step.of("a", 2), Step.of("a", 3)};
        var first = offer(events);
        queue.stored(queue.pollReady());
        queue.failed(queue.pollReady(), rejection);

        assertThatThrownBy(offer(events[2])::join).hasMessageContaining("would overtake event " + events[1].eventId());
        var repeat = offer(events);

        assertThat(storeAll()).containsExactly("a:1", "a:2", "a:3");
        assertThatThrownBy(first::join).hasRootCause(rejection);
        assertThat(repeat).isCompleted();
    }

    @Test
    void anAggregateWhoseFailedEventIsNeverRepeatedIsFreeAfterThirtySeconds() {
        var unused = offer(Step.of("a", 1));
        queue.failed(queue.pollReady(), rejection);

        now += SendQueue.HOLD.toNanos() - 1;
        assertThat(offer(Step.of("a", 2))).isCompletedExceptionally();
        now++;
        unused = offer(Step.of("a", 3));

        assertThat(storeAll()).containsExactly("a:3");
    }

    @Test
    void cancellingWithdrawsWhatHasNotBeenSent() {
        var call = offer(Step.of("a", 1), Step.of("a", 2), Step.of("b", 1));
        Run underWay = queue.pollReady();

        call.cancel(false);
        queue.stored(underWay);
        var unused = offer(Step.of("a", 7));

        assertThat(storeAll()).containsExactly("a:7");
    }

    @Test
    void pastItsLimitItRefusesACallAndLetsNoSmallerOneOvertakeIt() {
        Step large = Step.of("a", 1, 990_000);
        int taken = 0;
        while (!offer(Step.of("other", taken, 990_000)).isDone()) {
            taken++;
        }

        assertThat(taken).isEqualTo(67);
        assertThatThrownBy(offer(large)::join).hasMessageContaining("64 MB");
        assertThatThrownBy(offer(Step.of("a", 2))::join).hasMessageContaining("would overtake");
        assertThat(storeAll()).hasSize(taken);
        var unused = offer(large);
        assertThat(storeAll()).containsExactly("a:1");
    }

    private CompletableFuture<Void> offer(Step... events) {
        Call call = new Call(false);
        List.of(events).forEach(event -> call.add(event, format.write(event, Map.of())));
        if (!queue.add(call)) {
            call.announce();
        }
        return call.stage;
    }

    private List<String> storeAll() {
        List<String> sent = new ArrayList<>();
        for (Run run = queue.pollReady(); run != null; run = queue.pollReady()) {
            sent.add(Step.label(run.nextEvent()));
            queue.stored(run);
        }
        for (Call call = queue.pollEnded(); call != null; call = queue.pollEnded()) {
            call.announce();
        }
        return sent;
    }
}
