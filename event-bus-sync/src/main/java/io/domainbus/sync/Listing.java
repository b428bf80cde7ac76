package io.domainbus.sync;

import io.domainbus.sync.source.Reader;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A way to read every row that a backend holds, once. Reloads and reconciliations use it to find what is gone. */
@FunctionalInterface
interface Listing<T> {
    /** Returns a reader that resumes from the position of that name and moves it. It is done when it has caught up. */
    Reader.Pull<Step<T>> open(String position, ReadContext context);

    /** Returns a listing that is over at once if every stored row has been seen. */
    default Listing<T> ifRowsAreUnseen() {
        return (position, context) -> new Reader.Pull<>() {
            private Reader.@Nullable Pull<Step<T>> reader;

            @Override
            public Step<T> next() throws Exception {
                if (reader == null) {
                    if (!context.hasUnseenRows()) {
                        return Step.<T>of(UnaryOperator.identity()).last();
                    }
                    reader = open(position, context);
                }
                return reader.next();
            }
        };
    }

    /**
     * Returns the role that ends a reload. A row can slip past one listing, as when a slow transaction moves it behind the
     * cursor, so this looks a second time before anything is removed.
     */
    default Role<T> confirming() {
        String name = "confirm";
        return new Role<>(
                name,
                Role.Kind.CHECK,
                state -> state.reloading() && !state.position(name).done() ? Role.Need.NOW : Role.Need.DONE,
                List.of(context -> {
                    Reader.Pull<Step<T>> listing = ifRowsAreUnseen().open(name, context);
                    return (Reader.Pull<Step<T>>) () -> {
                        Step<T> step = listing.next().as(Precedence.BACKFILL);
                        return step.caughtUp()
                                ? step.andThen(state -> state.withDone(name)).last()
                                : step;
                    };
                }));
    }
}
