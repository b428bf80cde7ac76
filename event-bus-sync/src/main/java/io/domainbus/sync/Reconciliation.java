package io.domainbus.sync;

import io.domainbus.sync.source.Pause;
import io.domainbus.sync.source.Reader;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that a backend has dropped or changed without a trace, while the other sources go on. It raises the
 * generation by two, and reads the plan's listings. Rows that they bring get the first of the two generations, and rows
 * that another source brings get the second, so a page never undoes what the tail wrote after the page was read. Rows that
 * get neither are then swept.
 *
 * <p>Its position's token is the number of the listing that is being read or, once it is done, the time when it ended.
 */
final class Reconciliation<T> implements Reader.Pull<Step<T>> {
    private static final String NAME = SyncState.RECONCILE;

    /** The position of the listing that is being read. */
    private static final String LISTING = "listing";

    private final List<Listing<T>> listings;
    private final Duration period;
    private final ReadContext context;
    private Reader.@Nullable Pull<Step<T>> reader;
    private int stage;

    private Reconciliation(List<Listing<T>> listings, Duration period, ReadContext context) {
        this.listings = listings;
        this.period = period;
        this.context = context;
    }

    static <T> Role<T> role(List<Listing<T>> listings, Duration period) {
        return new Role<>(
                NAME,
                Role.Kind.UPKEEP,
                state -> state.reloading() ? Role.Need.NOT_YET : Role.Need.NOW,
                List.of(context -> new Reconciliation<>(listings, period, context)));
    }

    @Override
    public Step<T> next() throws Exception {
        if (reader == null) {
            SyncState.Position stored = context.state().position(NAME);
            if (stored.token() == null) {
                return rest(Step.of(UnaryOperator.identity()));
            } else if (stored.done()) {
                return beginIfDue(Instant.parse(stored.token()));
            }
            stage = Integer.parseInt(stored.token());
            Listing<T> listing = listings.get(stage);
            reader = (stage == 0 ? listing : listing.ifRowsAreUnseen()).open(LISTING, context);
        }
        Step<T> step = reader.next().as(Precedence.RECONCILING);
        if (!step.caughtUp()) {
            return step;
        }
        reader = null;
        Step<T> ended = step.andThen(state -> state.without(LISTING));
        String following = Integer.toString(stage + 1);
        return stage + 1 == listings.size()
                ? rest(ended.andThen(SyncState::withSweepDue))
                : ended.andThen(state -> state.withToken(NAME, following)).then(Pause.UNTIL_WRITTEN);
    }

    private Step<T> beginIfDue(Instant lastEnded) {
        Duration passed = Duration.between(lastEnded, context.now());
        if (context.state().isSweepDue()) {
            return Step.<T>of(UnaryOperator.identity()).then(Pause.of(period));
        } else if (!passed.isNegative() && passed.compareTo(period) < 0) {
            return Step.<T>of(UnaryOperator.identity()).then(Pause.of(period.minus(passed)));
        }
        return Step.<T>of(state -> state.twoGenerationsOn().withToken(NAME, "0"))
                .then(Pause.UNTIL_WRITTEN);
    }

    private Step<T> rest(Step<T> last) {
        String now = context.now().toString();
        return last.andThen(state -> state.withToken(NAME, now).withDone(NAME)).then(Pause.of(period));
    }
}
