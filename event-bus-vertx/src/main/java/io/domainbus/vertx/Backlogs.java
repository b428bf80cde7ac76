package io.domainbus.vertx;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue.Backlog;
import io.domainbus.Registration;
import io.domainbus.UndecodableEvent;
import io.domainbus.UndecodableEventException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Brings the lanes into line with letters that this subscription did not store itself: those of an earlier run, or of
 * another instance. While they are being loaded, no event starts.
 */
final class Backlogs {
    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(5);

    private final Lanes lanes;
    private final Subscriber subscriber;
    private int loads;
    private @Nullable Registration watching;

    Backlogs(Lanes lanes) {
        this.lanes = lanes;
        subscriber = lanes.subscriber;
    }

    boolean isLoading() {
        return loads > 0;
    }

    /** Takes the lock itself. A glance at an in-memory queue spares the usual subscription a thread. */
    void loadAtStart() {
        Settings settings = subscriber.engine.settings;
        try {
            if (!settings.isDurable()
                    && settings.deadLetters().list(subscriber.name(), 1).isEmpty()) {
                return;
            }
        } catch (RuntimeException failure) {
            subscriber.log.error("could not read its dead letters, and starts nothing until it has", failure);
        }
        subscriber.reloadBacklogs();
    }

    void reload() {
        if (!lanes.isClosed()) {
            loads++;
            load(0);
        }
    }

    /** Unparks an aggregate whose letters its owner has dealt with. */
    void recheck(String aggregateId) {
        lanes.store.ask(
                queue -> queue.lettersOf(subscriber.name(), aggregateId, 1),
                letters -> {
                    Lane lane = lanes.find(aggregateId);
                    if (lane != null && letters.isEmpty()) {
                        unpark(lane);
                    }
                },
                failure -> {});
    }

    /**
     * Reads a shared queue again now and then while an aggregate is parked, since another instance may redrive it. Order
     * does not depend on this: an event that finds no letter to park behind unparks its aggregate too.
     */
    void watch() {
        if (watching == null && subscriber.engine.settings.isDurable()) {
            // The more there is to read, the less often.
            watching = lanes.later(WATCH_INTERVAL.plusMillis(lanes.all().size()), this::refresh);
        }
    }

    void close() {
        if (watching != null) {
            watching.close();
        }
    }

    private void refresh() {
        lanes.store.ask(
                queue -> queue.backlogs(subscriber.name()),
                backlogs -> {
                    watching = null;
                    apply(backlogs); // a lane that stays parked asks for the next look
                },
                failure -> {
                    watching = null;
                    watch();
                });
    }

    private void load(int failures) {
        lanes.store.ask(
                queue -> queue.backlogs(subscriber.name()),
                backlogs -> {
                    loads--;
                    apply(backlogs);
                },
                failure -> lanes.later(Store.delayAfter(failures + 1), () -> load(failures + 1)));
    }

    private void apply(List<Backlog> backlogs) {
        Set<Lane> others = new HashSet<>(lanes.all());
        for (Backlog backlog : backlogs) {
            DeadLetter first = backlog.first();
            Lane lane = lanes.open(first.event().aggregateId());
            others.remove(lane);
            Trouble trouble = lane.trouble();
            if (!subscriber.options.continuesAfterDeadLetter()) {
                if (trouble.parkedBehind == null) {
                    trouble.healable = subscriber.retry.retries() > 0
                            && (first.retryCount() > 0 || first.error().isEmpty());
                }
                trouble.parkedBehind = first;
                trouble.letters = backlog.size();
            }
            if (hasBecomeDecodable(first) && subscriber.engine.feeds.claims(lane.aggregateId)) {
                lanes.redriving.begin(trouble);
            }
            lanes.advance(lane);
        }
        others.forEach(this::unpark);
    }

    private void unpark(Lane lane) {
        if (lane.trouble != null) {
            lane.trouble.unpark();
            lanes.advance(lane);
        }
    }

    private static boolean hasBecomeDecodable(DeadLetter letter) {
        return !(letter.event() instanceof UndecodableEvent)
                && letter.error()
                        .filter(error -> error.type().equals(UndecodableEventException.class.getName()))
                        .isPresent();
    }
}
