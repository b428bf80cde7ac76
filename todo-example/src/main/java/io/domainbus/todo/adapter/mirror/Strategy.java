package io.domainbus.todo.adapter.mirror;

import io.domainbus.sync.Schedule;
import io.domainbus.sync.SyncStrategy;
import io.domainbus.todo.domain.Todo;
import java.time.Duration;
import java.util.Locale;

/** The ways in which a mirror can read its origin. */
public enum Strategy {
    NEW_TO_OLD,
    OLD_TO_NEW,
    BIDIRECTIONAL,
    POLL;

    /** Three of the origin's heartbeats. */
    private static final Duration SILENCE = Duration.ofSeconds(15);

    SyncStrategy<Todo> reading(OriginClient origin) {
        return switch (this) {
            case NEW_TO_OLD ->
                SyncStrategy.newToOld(
                        backfill -> backfill.paginated(origin::before), tail -> tail.live(origin::tail, SILENCE));
            case OLD_TO_NEW ->
                SyncStrategy.oldToNew(
                        source -> source.paginated(origin::after).then(source.live(origin::tail, SILENCE)));
            case BIDIRECTIONAL ->
                SyncStrategy.bidirectional(
                        older -> older.paginated(origin::before),
                        newer -> newer.paginated(origin::after),
                        tail -> tail.live(origin::tail, SILENCE));
            case POLL ->
                SyncStrategy.oldToNew(source -> source.poll(origin::after, Schedule.whenIdle(Duration.ofSeconds(1))));
        };
    }

    /** Returns the name as it is typed on the command line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
