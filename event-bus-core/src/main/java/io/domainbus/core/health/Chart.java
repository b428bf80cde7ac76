package io.domainbus.core.health;

import io.domainbus.Health;
import io.domainbus.Health.Lag;
import io.domainbus.Health.OfSubscription;
import io.domainbus.Health.Problem;
import io.domainbus.support.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows one subscription or source from look to look: since when each problem has lasted, and what has been logged. */
final class Chart {
    private static final Logger log = LoggerFactory.getLogger(Health.class);

    /** Nothing mends a loss, so it is shown for this long. */
    private static final Duration MOURNING = Duration.ofHours(1);

    private final String subject;
    private final Duration patience;
    private Map<Problem.Kind, Instant> began = Map.of();
    private Set<Problem.Kind> logged = Set.of();

    /** No event has waited longer than since then, however long ago it occurred. */
    private Instant lastWithoutLag;

    private long position;
    private long lastHere;
    private long lastElsewhere;

    Chart(String subject, Duration patience, Instant lastLook) {
        this.subject = subject;
        this.patience = patience;
        lastWithoutLag = lastLook;
    }

    /** Joins what the engine, the sources and the dead-letter queue have found of one subscription. */
    OfSubscription subscription(
            String name,
            @Nullable OfSubscription here,
            List<OfSubscription> bySources,
            @Nullable OfSubscription inQueue,
            Instant now) {
        List<Problem> problems = new ArrayList<>();
        long letters = inQueue != null ? inQueue.letters() : 0;
        Optional<String> holder = Optional.empty();
        Lag lag = Lag.NONE;
        long elsewhere = 0;
        for (OfSubscription found : bySources) {
            problems.addAll(found.problems());
            holder = holder.or(found::holder);
            lag = withLonger(lag.events() + found.lag().events(), lag, found.lag());
            elsewhere += found.position();
        }
        if (here != null) {
            Lag buffered = here.lag(); // a source counts those of its events too
            problems.addAll(0, here.problems());
            lag = withLonger(Math.max(lag.events(), buffered.events()), lag, buffered);
            letters += here.letters();
        }
        if (letters > 0) {
            Instant since = Stream.ofNullable(inQueue)
                    .flatMap(found -> found.problems().stream())
                    .map(Problem::since)
                    .filter(now::isAfter)
                    .findFirst()
                    .orElse(now);
            problems.add(holding(letters, here != null || !bySources.isEmpty(), since));
        }
        Optional<Problem> hint = problems.stream()
                .filter(problem -> problem.kind() == Problem.Kind.BEHIND)
                .findFirst();
        problems.removeIf(problem -> problem.kind() == Problem.Kind.BEHIND);
        if (lag.events() == 0) {
            lastWithoutLag = now;
        } else if (problems.stream().noneMatch(problem -> problem.kind() == Problem.Kind.ABSENT)) {
            problems.add(behind(lag, hint, now));
        }
        advance(here != null ? here.position() : 0, elsewhere);
        return new OfSubscription(name, lasting(problems, now), lag, letters, holder, position);
    }

    /** Returns the problems that have lasted long enough to count, and logs if those are not the same as before. */
    List<Problem> lasting(List<Problem> found, Instant now) {
        Map<Problem.Kind, Instant> since = new EnumMap<>(Problem.Kind.class);
        Map<Problem.Kind, Problem> lasting = new EnumMap<>(Problem.Kind.class);
        for (Problem problem : found) {
            Problem.Kind kind = problem.kind();
            Instant first = Collections.min(List.of(problem.since(), began.getOrDefault(kind, problem.since())));
            boolean counts = switch (kind) {
                case HOLDING_LETTERS, LETTERS_LEFT -> true;
                case MISSED_EVENTS -> problem.since().plus(MOURNING).isAfter(now);
                case HUNG, BEHIND -> isOverdue(problem.since(), now); // another call or event starts afresh
                case ABSENT, WITHOUT_HOLDER, OUT_OF_TOUCH -> isOverdue(first, now);
            };
            if (counts) {
                lasting.putIfAbsent(kind, new Problem(kind, first, problem.reason()));
            }
            if (counts || kind == Problem.Kind.WITHOUT_HOLDER || kind == Problem.Kind.OUT_OF_TOUCH) {
                since.putIfAbsent(kind, first);
            }
        }
        began = since;
        logChange(lasting);
        return List.copyOf(lasting.values());
    }

    private boolean isOverdue(Instant since, Instant now) {
        return Duration.between(since, now).compareTo(patience) >= 0;
    }

    private static Problem holding(long letters, boolean isKnown, Instant since) {
        String holds = "It holds " + count(letters, "dead letter");
        return isKnown
                ? new Problem(Problem.Kind.HOLDING_LETTERS, since, holds)
                : new Problem(
                        Problem.Kind.LETTERS_LEFT,
                        since,
                        holds + ", and this instance has no subscription of that name");
    }

    private Problem behind(Lag lag, Optional<Problem> hint, Instant now) {
        return new Problem(
                Problem.Kind.BEHIND,
                Collections.max(List.of(now.minus(lag.time()), lastWithoutLag)),
                "It is %s behind, and the oldest occurred %d s ago%s"
                        .formatted(
                                count(lag.events(), "event"),
                                lag.time().toSeconds(),
                                hint.map(cause -> ". " + cause.reason()).orElse("")));
    }

    /** The two counts have different origins, and the other instance's comes and goes, so only their steps add up. */
    private void advance(long here, long elsewhere) {
        position += Math.max(0, here - lastHere) + (lastElsewhere > 0 ? Math.max(0, elsewhere - lastElsewhere) : 0);
        lastHere = here;
        lastElsewhere = elsewhere;
    }

    private void logChange(Map<Problem.Kind, Problem> problems) {
        if (problems.keySet().equals(logged)) {
            return;
        }
        String reasons = problems.values().stream()
                .map(problem -> "%s (since %s).".formatted(Text.line(problem.reason()), problem.since()))
                .collect(Collectors.joining(" "));
        if (problems.isEmpty()) {
            log.info("{} is well again", subject);
        } else if (problems.containsKey(Problem.Kind.MISSED_EVENTS)) {
            log.error("{} is unwell. {}", subject, reasons);
        } else {
            log.warn("{} is unwell. {}", subject, reasons);
        }
        logged = problems.keySet();
    }

    private static Lag withLonger(long events, Lag one, Lag other) {
        return new Lag(events, Collections.max(List.of(one.time(), other.time())));
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
