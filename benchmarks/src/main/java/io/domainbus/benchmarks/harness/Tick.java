package io.domainbus.benchmarks.harness;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;

/** An event that carries what a {@link Tally} needs to check it, in fields that cost no call to read. */
public class Tick implements DomainEvent {
    private final EventMetadata metadata;
    private final int aggregate;
    private final int position;
    private final int previous;
    private final int amount;

    /**
     * Makes a tick.
     *
     * @param aggregate its aggregate's number, from 0
     * @param position its place in the script
     * @param previous the place of its aggregate's tick before it; for the first, that of the last
     * @param amount its share of the checksum
     */
    public Tick(EventMetadata metadata, int aggregate, int position, int previous, int amount) {
        this.metadata = metadata;
        this.aggregate = aggregate;
        this.position = position;
        this.previous = previous;
        this.amount = amount;
    }

    /** Copies a tick, for workloads that need several event types. */
    protected Tick(Tick tick) {
        this(tick.metadata, tick.aggregate, tick.position, tick.previous, tick.amount);
    }

    @Override
    public final EventMetadata metadata() {
        return metadata;
    }

    public final int aggregate() {
        return aggregate;
    }

    public final int position() {
        return position;
    }

    public final int previous() {
        return previous;
    }

    public final int amount() {
        return amount;
    }
}
