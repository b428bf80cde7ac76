package io.domainbus.benchmarks.soak;

import io.domainbus.SubscriptionOptions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Checks one queued subscription from outside the bus. Each version that it is owed must be accounted for exactly once:
 * as handled, dropped, discarded, refused, or reported by a close. An aggregate's attempts must come one at a time and in
 * order, and none may pass an event that has failed.
 */
final class Ledger {
    private final String name;
    private final SubscriptionOptions options;
    private final Topic topic;
    private final Findings findings;
    private final Account[] accounts;

    // The versions that it is owed: none until it has opened, and without end until it starts to close.
    private volatile long @Nullable [] owedAfter;
    private volatile long @Nullable [] owedUpTo;

    /** What is known of one aggregate. Guarded by itself. */
    private static final class Account {
        final Versions accounted = new Versions();
        long started;
        int attempts;
        boolean running;
        long handled;
        long lettered;
        boolean closed;
    }

    Ledger(SubscriptionOptions options, Topic topic, Findings findings) {
        name = options.name().orElseThrow();
        this.options = options;
        this.topic = topic;
        this.findings = findings;
        accounts = Stream.generate(Account::new).limit(topic.aggregates()).toArray(Account[]::new);
    }

    /** Called once {@code subscribe} has returned. */
    void opened() {
        owedAfter = topic.issued();
    }

    void owedUpTo(long[] versions) {
        owedUpTo = versions;
    }

    /** Checks the start of an attempt, on its thread, and returns its number from 1. */
    int begin(Step step) {
        Account account = accounts[step.aggregate];
        String context = MDC.get(Step.MDC_KEY);
        synchronized (account) {
            if (account.closed) {
                return 1; // it was on its way when the subscription closed
            }
            if (step.version == account.handled) {
                violation("Duplicated", step, "came again");
            } else if (step.version < account.started) {
                violation("Reordered", step, "came after version " + account.started);
            } else if (account.running) {
                violation("Overlapped", step, "began while version " + account.started + " ran");
            } else if (step.version > account.started && !mayBePassed(account)) {
                violation("Reordered", step, "passed version " + account.started + ", which had failed");
            }
            if (!Objects.equals(context, step.context) && (context != null || step.version > account.lettered)) {
                violation("Wrong context", step, "had " + context + " for " + step.context);
            }
            account.attempts = step.version == account.started ? account.attempts + 1 : 1;
            account.started = step.version;
            account.running = true;
            return account.attempts;
        }
    }

    private boolean mayBePassed(Account account) {
        return account.started == account.handled
                || account.accounted.contains(account.started)
                || (options.continuesAfterDeadLetter() && account.started <= account.lettered);
    }

    /** Ends an attempt, unless a timeout has. Returns whether that makes the event handled. */
    boolean succeed(Step step, int attempt) {
        Account account = accounts[step.aggregate];
        synchronized (account) {
            if (account.closed || !account.running || account.started != step.version || account.attempts != attempt) {
                return false;
            }
            account.running = false;
            account.handled = step.version;
            accountFor(account, step, "was handled");
            return true;
        }
    }

    /** Ends an attempt that the bus calls failed. Returns true if it had seemed to succeed, as one that times out may. */
    boolean fail(Step step, boolean timedOut) {
        Account account = accounts[step.aggregate];
        synchronized (account) {
            account.running = false;
            if (account.closed || !timedOut || account.handled != step.version) {
                return false;
            }
            account.handled = 0;
            account.accounted.remove(step.version);
            return true;
        }
    }

    void lettered(Step step) {
        Account account = accounts[step.aggregate];
        synchronized (account) {
            account.lettered = Math.max(account.lettered, step.version);
        }
    }

    void dropped(Step step) {
        Account account = accounts[step.aggregate];
        synchronized (account) {
            boolean mayDrop = switch (options.buffer().orElseThrow().kind()) {
                case DROPPING, SLIDING -> true;
                case BOUNDED, UNBOUNDED -> step.inDoubt;
            };
            if (!mayDrop) {
                violation("Lost", step, "was dropped by a buffer that must not drop");
            }
            accountFor(account, step, "was dropped");
        }
    }

    void refused(Step step) {
        Account account = accounts[step.aggregate];
        synchronized (account) {
            accountFor(account, step, "was refused");
        }
    }

    /** Accounts for an event that may or may not be heard of again. */
    void excuse(Step step) {
        Account account = accounts[step.aggregate];
        synchronized (account) {
            account.accounted.add(step.version);
        }
    }

    /** Checks an event of a {@code publishAndSettle} that has completed. */
    void settled(Step step) {
        long[] after = owedAfter;
        Account account = accounts[step.aggregate];
        synchronized (account) {
            boolean isOwed = after != null && step.version > after[step.aggregate] && owedUpTo == null;
            if (isOwed && !account.accounted.contains(step.version) && step.version > account.lettered) {
                violation("Lost", step, "was called settled, and is not");
            }
        }
    }

    /** Takes the close's report, which may list an aggregate's running call, and letters that are being discarded. */
    void closed(List<Step> undelivered, Predicate<Step> mayBeDiscarded) {
        Map<Integer, List<Step>> byAggregate = undelivered.stream()
                .filter(step -> !(step instanceof Step.Copy))
                .collect(Collectors.groupingBy(step -> step.aggregate));
        for (int aggregate = 0; aggregate < accounts.length; aggregate++) {
            Account account = accounts[aggregate];
            synchronized (account) {
                account.closed = true;
                long previous = 0;
                for (Step step : byAggregate.getOrDefault(aggregate, List.of())) {
                    if (step.version <= previous) {
                        violation("Reordered", step, "is reported after version " + previous);
                    } else if (step.version == account.handled || mayBeDiscarded.test(step)) {
                        account.accounted.add(step.version);
                    } else {
                        accountFor(account, step, "is reported undelivered");
                    }
                    previous = step.version;
                }
            }
        }
    }

    /** Names an event that it is owed and has not heard of. For a subscription that has closed. */
    Optional<String> firstLoss() {
        long[] after = Objects.requireNonNull(owedAfter);
        long[] upTo = Objects.requireNonNull(owedUpTo);
        return IntStream.range(0, accounts.length)
                .mapToObj(aggregate -> {
                    synchronized (accounts[aggregate]) {
                        return accounts[aggregate]
                                .accounted
                                .firstMissing(after[aggregate], upTo[aggregate])
                                .map(version -> "Lost: version %d of %s never reached '%s'"
                                        .formatted(version, topic.idOf(aggregate), name));
                    }
                })
                .flatMap(Optional::stream)
                .findFirst();
    }

    private void accountFor(Account account, Step step, String how) {
        if (!account.accounted.add(step.version) && !step.inDoubt) {
            violation("Duplicated", step, how + ", and had been accounted for before");
        }
    }

    private void violation(String kind, Step step, String what) {
        findings.violation("%s: in '%s', %s %s".formatted(kind, name, step, what));
    }
}
