package io.domainbus.core.publish;

import static java.util.Objects.requireNonNull;

import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.support.Effects;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Back-pressure between subscriptions: one whose handler has overfilled another's buffer starts nothing new until that
 * buffer has room. Guarded by the admission lock.
 *
 * <p>Invariant: the pauses form no cycle, and none is for a subscription whose handler is itself waiting on the bus. So
 * every chain of pauses ends at a subscription that can move.
 */
final class Pauses {
    private final Effects effects;

    /** For each paused subscription, those whose buffers it waits for. */
    private final Map<Dispatcher, Set<Dispatcher>> pausedFor = new HashMap<>();

    /** The reverse. */
    private final Map<Dispatcher, Set<Dispatcher>> pausing = new HashMap<>();

    private final Map<Dispatcher, Integer> exemptions = new HashMap<>();

    Pauses(Effects effects) {
        this.effects = effects;
    }

    void pauseIfOverfull(Dispatcher source, Dispatcher target) {
        if (target.buffer().isOverfull()
                && !exemptions.containsKey(target)
                && !leadsTo(target, source, new HashSet<>())
                && pausedFor.computeIfAbsent(source, key -> new HashSet<>()).add(target)) {
            pausing.computeIfAbsent(target, key -> new HashSet<>()).add(source);
            target.buffer().want(1);
            tell(source, target);
            resumeIfRoom(target); // its consumer may have made room before it saw that room is wanted
        }
    }

    private boolean leadsTo(Dispatcher from, Dispatcher to, Set<Dispatcher> seen) {
        return from == to
                || (seen.add(from)
                        && pausedFor.getOrDefault(from, Set.of()).stream().anyMatch(next -> leadsTo(next, to, seen)));
    }

    void resumeIfRoom(Dispatcher target) {
        if (!pausing.isEmpty() && target.buffer().takes(1)) {
            resumeAllFor(target);
        }
    }

    void resumeAllFor(Dispatcher target) {
        for (Dispatcher source : Objects.requireNonNullElse(pausing.remove(target), Set.<Dispatcher>of())) {
            Set<Dispatcher> others = requireNonNull(pausedFor.get(source));
            others.remove(target);
            if (others.isEmpty()) {
                pausedFor.remove(source);
            }
            target.buffer().want(-1);
            tell(source, others.stream().findAny().orElse(null));
        }
    }

    private void tell(Dispatcher source, @Nullable Dispatcher target) {
        source.pauseFor(target);
        effects.add(source::wake);
    }

    void exempt(Dispatcher target) {
        exemptions.merge(target, 1, Integer::sum);
        resumeAllFor(target);
    }

    void endExemption(Dispatcher target) {
        exemptions.computeIfPresent(target, (key, count) -> count > 1 ? count - 1 : null);
    }
}
