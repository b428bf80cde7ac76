package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.sync.support.Alarm;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlarmTest extends OnVirtualTime {
    private final List<Runnable> queued = new ArrayList<>();
    private final List<String> rung = new ArrayList<>();
    private final Alarm alarm = new Alarm(scheduler, queued::add);

    @Test
    void aNewSettingReplacesOneThatIsDueAndHasNotStarted() {
        alarm.set(SECOND, () -> rung.add("first"));
        bus.advance(SECOND);

        alarm.set(SECOND, () -> rung.add("second"));
        bus.advance(SECOND);
        queued.forEach(Runnable::run);

        assertThat(rung).containsExactly("second");
    }
}
