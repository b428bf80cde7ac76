package io.domainbus.spi;

import io.domainbus.EventBus;
import io.domainbus.Health;

/** Looks at a source of events for {@link EventBus#health()}. */
@FunctionalInterface
public interface Probe {

    /**
     * Returns the health of the source, and what it knows of subscriptions. One thread at a time calls it, and it may block.
     *
     * <p>It names a problem as soon as that begins; the bus decides when it has lasted long enough, and who is behind, so
     * a {@code BEHIND} only lends its reason. A subscription's position is 0 unless another instance runs it.
     * It returns {@link Health#NONE} while another bus reports on the same store.
     */
    Health look();

    /** Returns the source with nothing known of it, which the bus shows as out of touch while {@link #look} fails. */
    default Health unheard() {
        return Health.NONE;
    }
}
