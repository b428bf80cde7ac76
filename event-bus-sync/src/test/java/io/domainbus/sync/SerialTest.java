package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.sync.support.Serial;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SerialTest extends OnVirtualTime {

    @Test
    void tasksRunInOrderOnceAThreadCanBeHadAgain() {
        AtomicInteger refusals = new AtomicInteger(2);
        Executor workers = bus.scheduler().workers("serial", 1);
        Executor scarce = task -> {
            if (refusals.getAndDecrement() > 0) {
                throw new OutOfMemoryError("unable to create native thread");
            }
            workers.execute(task);
        };
        List<String> ran = new ArrayList<>();
        Serial serial = new Serial(scheduler, scarce, () -> ran.add("closed"));

        serial.execute(() -> ran.add("first"));
        serial.execute(() -> ran.add("second"));
        bus.advance(SECOND);

        assertThat(ran).containsExactly("first", "second");
    }
}
