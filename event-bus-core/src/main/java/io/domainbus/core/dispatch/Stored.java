package io.domainbus.core.dispatch;

import io.domainbus.spi.Envelope;
import io.domainbus.spi.Tenure;
import org.jspecify.annotations.Nullable;

/** An event that a durable source has lent to a subscription. Called under the subscription's lock. */
public interface Stored {
    Envelope envelope();

    @Nullable
    Tenure tenure();

    /** Returns whether it is certainly still this instance's. If not, the source takes it back. */
    boolean isHeld();

    /** Returns whether it may have an attempt or be parked. If so, it stays until that has ended. */
    boolean start();

    /** Returns whether the source wants it back. */
    boolean isTakenBack();

    /** Hears that the subscription has let go of it, unfinished. */
    void givenBack();
}
