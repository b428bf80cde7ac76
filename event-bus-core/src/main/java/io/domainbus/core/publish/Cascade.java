package io.domainbus.core.publish;

import io.domainbus.CascadeLimitException;
import io.domainbus.DomainEvent;
import io.domainbus.InlineHandlerException;
import io.domainbus.core.support.Settlement;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the inline handlers of one call left behind: the events that they published, and their failures. */
final class Cascade {
    private static final int MAX_DEPTH = 100;
    /** A chain that branches would fill the heap long before it is too deep. */
    private static final int MAX_INDIRECT_FOLLOW_UPS = 1_000_000;

    private static final int FAILURES_DESCRIBED = 5;

    final List<DomainEvent> followUps = new ArrayList<>();

    /** The places of the follow-ups that reach the queued subscriptions by another way. */
    private final BitSet inlineOnly = new BitSet(0);

    private int indirectFollowUps;
    private @Nullable CascadeLimitException refusal;
    private boolean refusalReported;
    private final List<Throwable> failures = new ArrayList<>();
    private final StringBuilder description = new StringBuilder();

    private @Nullable CompletableFuture<Void> settled;

    void join(int depth, DomainEvent... events) {
        if (depth > MAX_DEPTH && events.length > 0) {
            throw refusal("a chain of more than " + MAX_DEPTH, events[0]);
        }
        if (depth > 1 && indirectFollowUps + events.length > MAX_INDIRECT_FOLLOW_UPS) {
            throw refusal("more than " + MAX_INDIRECT_FOLLOW_UPS, events[0]);
        }
        indirectFollowUps += depth > 1 ? events.length : 0;
        Collections.addAll(followUps, events);
    }

    void joinInlineOnly(int depth, DomainEvent... events) {
        join(depth, events);
        inlineOnly.set(followUps.size() - events.length, followUps.size());
    }

    void failed(String subscription, DomainEvent event, Throwable error) {
        if (error == refusal && refusalReported) {
            return;
        }
        refusalReported |= error == refusal;
        failures.add(error);
        if (failures.size() <= FAILURES_DESCRIBED) {
            description
                    .append(description.isEmpty() ? "" : "; ")
                    .append("'%s' on %s: %s"
                            .formatted(Text.line(subscription), EventNames.describe(event), Failures.summary(error)));
        }
    }

    /** Returns what to tell the publisher, if anything failed. */
    @Nullable
    InlineHandlerException failure() {
        String count = failures.size() == 1 ? "An inline handler" : failures.size() + " inline handlers";
        return failures.isEmpty() ? null : new InlineHandlerException(count + " failed: " + description, failures);
    }

    /** Returns the outcome for a handler that calls {@code publishAndSettle}: that of the whole batch. */
    CompletableFuture<Void> settled() {
        if (settled == null) {
            settled = new CompletableFuture<>();
        }
        return settled;
    }

    /** Returns the settlement that the batch needs: the outer call's, or a new one if only a handler has asked. */
    @Nullable
    Settlement track(@Nullable Settlement outer, @Nullable InlineHandlerException failure) {
        if (settled == null) {
            return outer;
        }
        Settlement settlement = outer != null ? outer : new Settlement();
        Stages.pipe(failure == null ? settlement.done() : CompletableFuture.failedStage(failure), settled);
        return settlement;
    }

    DomainEvent[] appendedTo(DomainEvent[] events) {
        Stream<DomainEvent> toQueue = IntStream.range(0, followUps.size())
                .filter(i -> !inlineOnly.get(i))
                .mapToObj(followUps::get);
        return Stream.concat(Arrays.stream(events), toQueue).toArray(DomainEvent[]::new);
    }

    /** Made once, since every branch of the chain is about to meet the same limit. */
    private CascadeLimitException refusal(String limit, DomainEvent event) {
        if (refusal == null) {
            refusal = new CascadeLimitException(
                    "Inline handlers have published %s follow-up events in one call; refused %s"
                            .formatted(limit, EventNames.describe(event)));
        }
        return refusal;
    }
}
