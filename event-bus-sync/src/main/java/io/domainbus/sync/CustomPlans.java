package io.domainbus.sync;

import io.domainbus.support.Checks;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a user's steps into a plan, whose one source keeps the user's state as its token. */
final class CustomPlans {
    private CustomPlans() {}

    static <T, B> Plan<T> pulling(String kind, CustomSource<SyncStep<B>> source, Function<B, List<Entity<T>>> batch) {
        Checks.notNull(source, "source");
        return Plan.single(storedKind(kind), state -> new Stepper<>(source, batch, token(state)));
    }

    static <T, B> Plan<T> streaming(
            String kind, CustomSource<Flow.Publisher<SyncStep<B>>> source, Function<B, List<Entity<T>>> batch) {
        Checks.notNull(source, "source");
        return Plan.single(
                storedKind(kind),
                state -> new Reader.Push<T, SyncStep<B>>(
                        () -> source.read(token(state)), step -> step.toStep(Plan.SOURCE, batch), null));
    }

    private static String storedKind(String kind) {
        return "custom:" + Checks.notBlank(kind, "kind");
    }

    private static @Nullable String token(SyncState state) {
        return state.position(Plan.SOURCE).token();
    }

    private static final class Stepper<T, B> implements Reader.Pull<T> {
        private final CustomSource<SyncStep<B>> source;
        private final Function<B, List<Entity<T>>> batch;
        private final LoopDetector loops = new LoopDetector();
        private @Nullable String state;

        Stepper(CustomSource<SyncStep<B>> source, Function<B, List<Entity<T>>> batch, @Nullable String state) {
            this.source = source;
            this.batch = batch;
            this.state = state;
        }

        @Override
        public Step<T> next() throws Exception {
            SyncStep<B> read = Checks.notNull(source.read(state), "A custom strategy's step");
            Step<T> step = read.toStep(Plan.SOURCE, batch);
            if (!step.continuesAtOnce()) {
                loops.reset();
            } else if (loops.returns(state, read.state())) {
                throw new BadBatchException("The strategy asks for its next step at once, but its state repeats");
            }
            state = read.state();
            return step;
        }
    }
}
