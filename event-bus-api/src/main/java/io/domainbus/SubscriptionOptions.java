package io.domainbus;

import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a subscription receives its events. Immutable; options that contradict each other are refused as they are set. */
public final class SubscriptionOptions {
    private static final SubscriptionOptions DEFAULTS = new SubscriptionOptions(new Values());

    private final Values values;

    private SubscriptionOptions(Values values) {
        this.values = values;
        if (values.inline) {
            refuseInline(values.buffer != null, "a buffer");
            refuseInline(values.retry != null && values.retry.retries() > 0, "retries");
            refuseInline(values.concurrency > 1, "concurrency");
            refuseInline(values.attemptTimeout != null, "an attempt timeout");
            refuseInline(values.once != null, "a transaction of its own to take effect once");
        }
        if (values.onEveryInstance && values.once != null) {
            throw new IllegalArgumentException("A handler that takes effect once cannot run on every instance");
        }
        if (values.onEveryInstance && (values.fromStart || !values.formerNames.isEmpty())) {
            throw new IllegalArgumentException(
                    "A subscription on every instance keeps no progress, so it cannot have fromStart or formerly");
        }
        if (values.name != null && values.formerNames.contains(values.name)) {
            throw new IllegalArgumentException("A subscription cannot have its own name as a former one");
        }
    }

    /** Returns the default options. The bus makes up a name, which a durable dead-letter queue refuses. */
    public static SubscriptionOptions defaults() {
        return DEFAULTS;
    }

    /** Returns the default options under a name, which must be unique on the bus. Dead letters are kept under it. */
    public static SubscriptionOptions named(String name) {
        return DEFAULTS.name(name);
    }

    /** Gives these options another name. */
    public SubscriptionOptions name(String name) {
        return with(copy -> copy.name = Checks.notBlank(name, "name"));
    }

    /** Runs the handler at the call, on the publisher's thread, with no buffer and no retry. Default: queued. */
    public SubscriptionOptions inline() {
        return with(copy -> copy.inline = true);
    }

    /** Default: the bus's policy, {@code bounded(1024)} unless set. */
    public SubscriptionOptions buffer(BufferPolicy policy) {
        return with(copy -> copy.buffer = Checks.notNull(policy, "buffer policy"));
    }

    /** Sets how many calls run at once, each for other aggregates. Default: 1. */
    public SubscriptionOptions concurrency(int aggregatesAtOnce) {
        return with(copy -> copy.concurrency = Checks.atLeast(1, aggregatesAtOnce, "concurrency"));
    }

    /** Sets how many events a batch handler gets at most in one call. Default: 100. */
    public SubscriptionOptions maxBatch(int events) {
        return with(copy -> copy.maxBatch = Checks.atLeast(1, events, "maxBatch"));
    }

    /** Default: the bus's policy, {@link RetryPolicy#defaults()} unless set. */
    public SubscriptionOptions retry(RetryPolicy policy) {
        return with(copy -> copy.retry = Checks.notNull(policy, "retry policy"));
    }

    /**
     * Fails an attempt that takes longer with a {@link TimeoutException}: a blocking handler is interrupted, an async
     * one's stage is cancelled. Default: none.
     */
    public SubscriptionOptions attemptTimeout(Duration limit) {
        return with(copy -> copy.attemptTimeout = Checks.positive(limit, "attemptTimeout"));
    }

    /** Lets an aggregate's later events pass its dead letter. Default: they are parked behind it. */
    public SubscriptionOptions continueAfterDeadLetter() {
        return with(copy -> copy.continueAfterDeadLetter = true);
    }

    /** Skips an event whose id this subscription has already handled. Default: every delivery is handled. */
    public SubscriptionOptions deduplicate(ProcessedEventStore store) {
        return with(copy -> copy.processedEvents = Checks.notNull(store, "store"));
    }

    /**
     * Runs each attempt through a runner, which commits the handler's work together with a mark of its events and skips
     * repeats. The subscription needs a name and a blocking handler. Default: none.
     */
    public SubscriptionOptions once(OnceRunner runner) {
        return with(copy -> copy.once = Checks.notNull(runner, "runner"));
    }

    /** Takes over the progress, dead letters and marks that are stored under an earlier name. Default: none. */
    public SubscriptionOptions formerly(String earlierName) {
        Checks.notBlank(earlierName, "former name");
        return with(copy -> copy.formerNames = Stream.concat(values.formerNames.stream(), Stream.of(earlierName))
                .toList());
    }

    /** Makes a name that the outbox has never seen start with the oldest event that is kept. Default: with new events. */
    public SubscriptionOptions fromStart() {
        return with(copy -> copy.fromStart = true);
    }

    /**
     * Gives each process the stored events from now on, as a cache needs them. It keeps no progress, and its dead letters
     * stay in memory. Default: each event goes to one instance.
     */
    public SubscriptionOptions onEveryInstance() {
        return with(copy -> copy.onEveryInstance = true);
    }

    public Optional<String> name() {
        return Optional.ofNullable(values.name);
    }

    public boolean isInline() {
        return values.inline;
    }

    public Optional<BufferPolicy> buffer() {
        return Optional.ofNullable(values.buffer);
    }

    public int concurrency() {
        return values.concurrency;
    }

    public int maxBatch() {
        return values.maxBatch;
    }

    public Optional<RetryPolicy> retry() {
        return Optional.ofNullable(values.retry);
    }

    public Optional<Duration> attemptTimeout() {
        return Optional.ofNullable(values.attemptTimeout);
    }

    public boolean continuesAfterDeadLetter() {
        return values.continueAfterDeadLetter;
    }

    public Optional<ProcessedEventStore> processedEvents() {
        return Optional.ofNullable(values.processedEvents);
    }

    public Optional<OnceRunner> once() {
        return Optional.ofNullable(values.once);
    }

    public List<String> formerNames() {
        return values.formerNames;
    }

    public boolean isFromStart() {
        return values.fromStart;
    }

    public boolean isOnEveryInstance() {
        return values.onEveryInstance;
    }

    private SubscriptionOptions with(Consumer<Values> change) {
        Values copy = values.copy();
        change.accept(copy);
        return new SubscriptionOptions(copy);
    }

    private static void refuseInline(boolean present, String option) {
        if (present) {
            throw new IllegalArgumentException(
                    "An inline subscription runs on the publisher's thread, so it cannot have " + option);
        }
    }

    /** Changed only before the options that hold them are made. */
    private static final class Values {
        @Nullable
        String name;

        boolean inline;

        @Nullable
        BufferPolicy buffer;

        int concurrency = 1;
        int maxBatch = 100;

        @Nullable
        RetryPolicy retry;

        @Nullable
        Duration attemptTimeout;

        boolean continueAfterDeadLetter;

        @Nullable
        ProcessedEventStore processedEvents;

        @Nullable
        OnceRunner once;

        List<String> formerNames = List.of();
        boolean fromStart;
        boolean onEveryInstance;

        Values copy() {
            Values copy = new Values();
            copy.name = name;
            copy.inline = inline;
            copy.buffer = buffer;
            copy.concurrency = concurrency;
            copy.maxBatch = maxBatch;
            copy.retry = retry;
            copy.attemptTimeout = attemptTimeout;
            copy.continueAfterDeadLetter = continueAfterDeadLetter;
            copy.processedEvents = processedEvents;
            copy.once = once;
            copy.formerNames = formerNames;
            copy.fromStart = fromStart;
            copy.onEveryInstance = onEveryInstance;
            return copy;
        }
    }
}
