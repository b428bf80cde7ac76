package io.domainbus.benchmarks.kafka;

import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.jackson.JacksonEventCodec;

/** A tick that the JSON codec takes. */
@EventName("benchmark.tick")
final class StoredTick extends Tick {
    static final EventCodec CODEC = JacksonEventCodec.of(StoredTick.class);

    public StoredTick(EventMetadata metadata, int aggregate, int position, int previous, int amount) {
        super(metadata, aggregate, position, previous, amount);
    }

    static Tick of(Tick tick) {
        return new StoredTick(tick.metadata(), tick.aggregate(), tick.position(), tick.previous(), tick.amount());
    }
}
