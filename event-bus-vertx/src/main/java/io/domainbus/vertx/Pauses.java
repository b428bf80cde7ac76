package io.domainbus.vertx;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Back-pressure between subscriptions: one whose handler has overfilled another's buffer starts nothing new until that
 * buffer has room. Guarded by the admission lock.
 *
 * <p>Invariant: the pauses form no cycle, and none is for a subscription whose handler is itself waiting on the bus. So
 * every chain of pauses ends at a subscription that can move.
 */
final class Pauses {
    private final Effects effects;
    /** For each paused subscription, the buffers that it waits for. {@link Buffer#pausing} is the reverse. */
    private final Map<Buffer, Set<Buffer>> pausedFor = new HashMap<>();

    private final Map<Buffer, Integer> exemptions = new HashMap<>();

    Pauses(Effects effects) {
        this.effects = effects;
    }

    void pauseIfOverfull(Buffer source, Buffer target) {
        if (target.isOverfull() && !exemptions.containsKey(target) && !leadsTo(target, source, new HashSet<>())) {
            pausedFor.computeIfAbsent(source, key -> new HashSet<>()).add(target);
            source.pausedFor = target;
            target.pausing.add(source);
            target.updateWanted();
            resumeIfRoom(target); // its consumer may have made room before it saw that room is wanted
        }
    }

    private boolean leadsTo(Buffer from, Buffer to, Set<Buffer> seen) {
        return from == to
                || (seen.add(from)
                        && pausedFor.getOrDefault(from, Set.of()).stream().anyMatch(next -> leadsTo(next, to, seen)));
    }

    void resumeIfRoom(Buffer target) {
        if (!target.pausing.isEmpty() && target.hasRoom(1)) {
            resumeAllFor(target);
        }
    }

    void resumeAllFor(Buffer target) {
        for (Buffer source : target.pausing) {
            Set<Buffer> others = requireNonNull(pausedFor.get(source));
            others.remove(target);
            source.pausedFor = others.isEmpty() ? null : others.iterator().next();
            if (others.isEmpty()) {
                pausedFor.remove(source);
                effects.add(source.subscriber::wake);
            }
        }
        target.pausing.clear();
        target.updateWanted();
    }

    void exempt(Buffer target) {
        exemptions.merge(target, 1, Integer::sum);
        resumeAllFor(target);
    }

    void endExemption(Buffer target) {
        exemptions.computeIfPresent(target, (key, count) -> count > 1 ? count - 1 : null);
    }
}
