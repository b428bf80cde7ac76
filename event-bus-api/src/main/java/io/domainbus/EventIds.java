package io.domainbus;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Version 7 UUIDs that rise strictly within a JVM: milliseconds, a 12-bit counter, then 62 random bits. */
final class EventIds {
    private static final AtomicLong lastTick = new AtomicLong();

    private EventIds() {}

    static UUID next() {
        long tick = lastTick.accumulateAndGet(System.currentTimeMillis() << 12, (last, now) -> Math.max(last + 1, now));
        long high = ((tick >>> 12) << 16) | 0x7000 | (tick & 0xFFF);
        long low = (ThreadLocalRandom.current().nextLong() >>> 2) | Long.MIN_VALUE;
        return new UUID(high, low);
    }
}
