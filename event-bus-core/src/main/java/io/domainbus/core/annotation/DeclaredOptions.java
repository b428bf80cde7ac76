package io.domainbus.core.annotation;

import static io.domainbus.EventSubscriber.UNSET;

import io.domainbus.BufferPolicy;
import io.domainbus.EventSubscriber;
import io.domainbus.OnceRunner;
import io.domainbus.ProcessedEventStore;
import io.domainbus.RetryPolicy;
import io.domainbus.SubscriptionOptions;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Turns an {@link EventSubscriber} into options, and reports each element that they refuse. */
public final class DeclaredOptions {
    private static final int DEFAULT_CAPACITY = 1024;

    /** Stands for {@code once = true} until whoever registers the subscriber has supplied a runner. */
    private static final OnceRunner UNSERVED = (subscription, events, handler) -> {
        throw new IllegalStateException("Nothing serves once = true");
    };

    @EventSubscriber
    private interface Defaults {}

    private final EventSubscriber declared;
    private final Consumer<String> problems;
    private SubscriptionOptions options = SubscriptionOptions.defaults();

    public DeclaredOptions(EventSubscriber declared, Consumer<String> problems) {
        this.declared = declared;
        this.problems = problems;
    }

    /** Returns the annotation of the class or of its nearest supertype that has one, or else one with the defaults. */
    public static EventSubscriber annotationOf(Class<?> type) {
        return new Supertypes(type)
                .nearestFirst().stream()
                        .map(each -> each.getDeclaredAnnotation(EventSubscriber.class))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseGet(() -> Defaults.class.getAnnotation(EventSubscriber.class));
    }

    static boolean lacksRunner(SubscriptionOptions options) {
        return options.once().filter(UNSERVED::equals).isPresent();
    }

    public SubscriptionOptions read() {
        set("name", !declared.name().isEmpty(), it -> it.name(declared.name()));
        for (String earlier : declared.formerly()) {
            set("formerly", true, it -> it.formerly(earlier));
        }
        set("fromStart", declared.fromStart(), SubscriptionOptions::fromStart);
        set("onEveryInstance", declared.onEveryInstance(), SubscriptionOptions::onEveryInstance);
        set("inline", declared.inline(), SubscriptionOptions::inline);
        set("once", declared.once(), it -> it.once(UNSERVED));
        set("buffer", declared.buffer().length > 0 || declared.capacity() != UNSET, it -> it.buffer(buffer()));
        set("concurrency", declared.concurrency() != 1, it -> it.concurrency(declared.concurrency()));
        set("maxBatch", declared.maxBatch() != UNSET, it -> it.maxBatch(declared.maxBatch()));
        set("retry policy", declaresRetry(), it -> it.retry(retry()));
        set("timeout", !declared.timeout().isEmpty(), it -> it.attemptTimeout(duration(declared.timeout())));
        set("continueAfterDeadLetter", declared.continueAfterDeadLetter(), it -> it.continueAfterDeadLetter());
        set(
                "deduplicate",
                declared.deduplicate() != UNSET,
                it -> it.deduplicate(ProcessedEventStore.inMemory(declared.deduplicate())));
        return options;
    }

    private void set(String element, boolean isSet, UnaryOperator<SubscriptionOptions> change) {
        try {
            options = isSet ? change.apply(options) : options;
        } catch (IllegalArgumentException refused) {
            problems.accept("@EventSubscriber's " + element + ": " + refused.getMessage());
        }
    }

    private BufferPolicy buffer() {
        if (declared.buffer().length > 1) {
            throw new IllegalArgumentException("it must be one kind, but is " + declared.buffer().length);
        }
        BufferPolicy.Kind kind = declared.buffer().length == 0 ? BufferPolicy.Kind.BOUNDED : declared.buffer()[0];
        if (kind != BufferPolicy.Kind.UNBOUNDED) {
            return new BufferPolicy(kind, declared.capacity() == UNSET ? DEFAULT_CAPACITY : declared.capacity());
        }
        if (declared.capacity() != UNSET) {
            throw new IllegalArgumentException("an unbounded buffer has no capacity");
        }
        return BufferPolicy.unbounded();
    }

    private boolean declaresRetry() {
        return declared.retries() != UNSET
                || !declared.retryDelay().isEmpty()
                || declared.fixedDelay()
                || !declared.maxDelay().isEmpty()
                || declared.jitter() != 0
                || declared.abortOn().length > 0;
    }

    private RetryPolicy retry() {
        RetryPolicy defaults = RetryPolicy.defaults();
        int retries = declared.retries() == UNSET ? defaults.retries() : declared.retries();
        Duration delay = declared.retryDelay().isEmpty() ? defaults.delayBefore(1) : duration(declared.retryDelay());
        RetryPolicy policy =
                declared.fixedDelay() ? RetryPolicy.fixed(delay, retries) : RetryPolicy.exponential(delay, retries);
        if (!declared.maxDelay().isEmpty()) {
            policy = policy.maxDelay(duration(declared.maxDelay()));
        }
        return policy.jitter(declared.jitter()).abortOn(declared.abortOn());
    }

    private static Duration duration(String text) {
        try {
            return Duration.parse(text);
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("'" + text + "' is not an ISO-8601 duration such as PT5S or PT0.25S", e);
        }
    }
}
