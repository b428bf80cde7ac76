package io.domainbus.sync;

import io.domainbus.support.Checks;
import io.domainbus.sync.paging.LoopDetector;
import io.domainbus.sync.paging.Round;
import io.domainbus.sync.source.Pause;
import io.domainbus.sync.source.Reader;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Polls a backend for what was updated since the last {@link Round}, which is the stored state. */
final class UpdatedSince<T> implements Reader.Pull<Step<T>> {
    private record Options<T>(ChangeLister<T> lister, Duration overlap, Schedule schedule) {}

    private final Options<T> options;
    private final String position;
    private final ReadContext context;
    private final LoopDetector loops = new LoopDetector();

    private Instant since = Instant.EPOCH;
    private @Nullable String token;
    private boolean passEnded;

    private UpdatedSince(Options<T> options, String position, ReadContext context) {
        this.options = options;
        this.position = position;
        this.context = context;
    }

    static <T> Plan<T> plan(ChangeLister<T> lister, Duration overlap, Schedule schedule) {
        Options<T> options = new Options<>(
                Checks.notNull(lister, "api"),
                Checks.positive(overlap, "overlap"),
                Checks.notNull(schedule, "schedule"));
        Listing<T> listing = (position, context) -> new UpdatedSince<>(options, position, context);
        Role<T> polling = Role.following(Plan.SOURCE, context -> listing.open(Plan.SOURCE, context));
        return new Plan<>("updatedSince", List.of(polling), null, List.of(listing));
    }

    @Override
    public Step<T> next() throws Exception {
        if (token == null) { // between passes, when all that was read has been written
            Round stored = round(context.state());
            boolean caughtUp = passEnded && stored.isOver();
            passEnded = false;
            if (caughtUp) {
                return Step.<T>of(UnaryOperator.identity())
                        .caughtUp(true)
                        .then(options.schedule().after(true));
            }
            since = stored.since();
            token = stored.token();
        }
        Instant asked = context.now();
        SyncPage<T> page = SyncPage.from(options.lister().list(since, token));
        token = page.next(token, loops);
        passEnded = token == null;
        Round.Page read = summary(page, asked);
        Step.Advance advance = (state, changes) -> {
            UpdateKey news = changes.oldestNews();
            Round next = round(state).after(read, news == null ? null : news.asInstant(), options.overlap());
            return state.withToken(position, next.encode());
        };
        Pause pause = passEnded ? Pause.UNTIL_WRITTEN : options.schedule().after(false);
        return new Step<>(page, Precedence.LATEST, advance, false, pause);
    }

    private Round round(SyncState state) {
        return Round.decode(state.position(position).token());
    }

    private Round.Page summary(SyncPage<T> page, Instant asked) {
        Instant newest = null;
        long digest = 0;
        for (Entity<T> entity : page) {
            entity.updateKey().requireKindOf(UpdateKey.of(since), entity.id());
            Instant updated = entity.updateKey().asInstant();
            newest = newest == null || updated.isAfter(newest) ? updated : newest;
            digest = Round.mix(Round.mix(digest, entity.id().hashCode()), updated.hashCode());
        }
        return new Round.Page(asked, context.now(), newest, digest, token);
    }
}
