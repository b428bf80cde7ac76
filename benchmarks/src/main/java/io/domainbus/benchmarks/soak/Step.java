package io.domainbus.benchmarks.soak;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** An event. Each aggregate's versions count from 1 without a gap, in the order of publishing. */
abstract class Step implements DomainEvent {
    static final String MDC_KEY = "call";

    final int aggregate;
    final long version;
    /** What the publisher had in its MDC. */
    final @Nullable String context = MDC.get(MDC_KEY);

    /** Set if its call was cancelled or failed to settle, which does not say whether it had been accepted. */
    volatile boolean inDoubt;

    // Between the publisher and the inline handler, on one thread.
    int inlineCalls;
    boolean failsInline;

    @Nullable
    Step sequel;

    private final EventMetadata metadata;

    private Step(EventMetadata metadata, int aggregate) {
        this.metadata = metadata;
        this.aggregate = aggregate;
        version = metadata.aggregateVersion();
    }

    @Override
    public EventMetadata metadata() {
        return metadata;
    }

    @Override
    public String toString() {
        return "version " + version + " of " + aggregateId();
    }

    /** For the subscriptions that never fail. */
    static final class Calm extends Step {
        Calm(EventMetadata metadata, int aggregate) {
            super(metadata, aggregate);
        }
    }

    /** For those that do. Only one that deduplicates subscribes to this type, and so to copies. */
    abstract static class Rough extends Step {
        private Rough(EventMetadata metadata, int aggregate) {
            super(metadata, aggregate);
        }
    }

    static final class Original extends Rough {
        Original(EventMetadata metadata, int aggregate) {
            super(metadata, aggregate);
        }
    }

    static final class Copy extends Rough {
        Copy(Step original) {
            super(original.metadata, original.aggregate);
        }
    }
}
