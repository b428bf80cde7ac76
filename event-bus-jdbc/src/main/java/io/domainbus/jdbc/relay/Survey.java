package io.domainbus.jdbc.relay;

import io.domainbus.Health;
import io.domainbus.Health.Lag;
import io.domainbus.Health.OfSource;
import io.domainbus.Health.OfSubscription;
import io.domainbus.Health.Problem;
import io.domainbus.jdbc.log.Standing;
import io.domainbus.jdbc.log.SubscriptionRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the database and this instance's seats say, at one moment, about the health of the outbox and its subscriptions. */
final class Survey {
    static final Health UNHEARD = new Health(List.of(), List.of(outbox(Lag.NONE, Optional.empty())));

    private final Shared shared;
    private final Map<String, Seat> seats = new HashMap<>();
    private final Instant now = Instant.now();

    Survey(Shared shared, List<Seat> seats) {
        this.shared = shared;
        seats.forEach(seat -> this.seats.put(seat.recipient.name(), seat));
    }

    Health take() {
        List<Standing> standings = shared.standings();
        List<OfSubscription> subscriptions = standings.stream().map(this::of).toList();
        Lag backlog = shared.lag().backlog(standings.stream().map(Standing::row).toList());
        return new Health(subscriptions, List.of(outbox(backlog, Optional.of(now))));
    }

    private OfSubscription of(Standing standing) {
        SubscriptionRow row = standing.row();
        Seat seat = seats.get(row.name());
        Holding held = seat != null ? seat.holding : null;
        List<Problem> problems = new ArrayList<>();
        if (!row.present()) {
            problems.addAll(absence(row));
        } else if (standing.holder().isEmpty()) {
            problems.add(new Problem(Problem.Kind.WITHOUT_HOLDER, now, "It is subscribed, but no instance runs it"));
        }
        if (seat != null) {
            problems.addAll(of(seat, held));
        }
        long elsewhere = held == null ? row.progress().read() : 0;
        return new OfSubscription(row.name(), problems, standing.lag(), 0, standing.holder(), elsewhere);
    }

    /** After all instances were down, a name is not absent merely because its instance is not the first to be back. */
    private List<Problem> absence(SubscriptionRow row) {
        String absent = "No instance subscribes it. ";
        if (!row.holdsLog()) {
            return List.of(
                    new Problem(Problem.Kind.ABSENT, row.seenAt(), absent + "If it is gone for good, retire it"),
                    new Problem(Problem.Kind.MISSED_EVENTS, now, "Its events are no longer kept for it"));
        }
        Duration twoRounds = Housekeeping.interval(shared.settings()).multipliedBy(2);
        String advice = "Its events are kept for it; if it is gone for good, retire it";
        return row.absence().compareTo(twoRounds) < 0
                ? List.of()
                : List.of(new Problem(Problem.Kind.ABSENT, row.seenAt(), absent + advice));
    }

    private List<Problem> of(Seat seat, @Nullable Holding held) {
        List<Problem> problems = new ArrayList<>();
        Optional.ofNullable(seat.loss).ifPresent(problems::add);
        if (held != null) {
            String reason = seat.holds() ? held.track.explain() : "waiting for this instance to renew its lease";
            problems.add(new Problem(Problem.Kind.BEHIND, now, "It is " + reason));
        }
        return problems;
    }

    private static OfSource outbox(Lag backlog, Optional<Instant> lastHeard) {
        return new OfSource(OfSource.Kind.OUTBOX, "outbox", List.of(), backlog, lastHeard);
    }
}
