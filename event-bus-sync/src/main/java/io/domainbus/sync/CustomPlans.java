package io.domainbus.sync;

import io.domainbus.support.Checks;
import io.domainbus.sync.paging.LoopDetector;
import io.domainbus.sync.source.Pause;
import io.domainbus.sync.source.Reader;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a user's steps into a plan, whose one source keeps the user's state as its token. */
final class CustomPlans {
    private CustomPlans() {}

    /** Returns the plan of a collection. From a null state up to being caught up, its steps are a listing. */
    static <T> Plan<T> listing(String kind, CustomSource<SyncStep<List<Entity<T>>>> source) {
        Plan<T> plan = pulling(kind, source, Function.identity());
        Listing<T> listing = (position, context) -> new Stepper<>(source, Function.identity(), position, context);
        return new Plan<>(plan.kind(), plan.roles(), null, List.of(listing)).confirmedBy(listing);
    }

    static <T, B> Plan<T> pulling(String kind, CustomSource<SyncStep<B>> source, Function<B, List<Entity<T>>> batch) {
        Checks.notNull(source, "source");
        return Plan.single(storedKind(kind), context -> new Stepper<>(source, batch, Plan.SOURCE, context));
    }

    static <T, B> Plan<T> streaming(
            String kind, CustomSource<Flow.Publisher<SyncStep<B>>> source, Function<B, List<Entity<T>>> batch) {
        Checks.notNull(source, "source");
        return Plan.single(storedKind(kind), context -> {
            String state = context.state().position(Plan.SOURCE).token();
            return new Reader.Push<Step<T>, SyncStep<B>>(
                    () -> source.read(state), step -> step.toStep(Plan.SOURCE, batch), null, false);
        });
    }

    private static String storedKind(String kind) {
        return "custom:" + Checks.notBlank(kind, "kind");
    }

    private static final class Stepper<T, B> implements Reader.Pull<Step<T>> {
        private final CustomSource<SyncStep<B>> source;
        private final Function<B, List<Entity<T>>> batch;
        private final String position;
        private final LoopDetector loops = new LoopDetector();
        private @Nullable String state;

        Stepper(
                CustomSource<SyncStep<B>> source,
                Function<B, List<Entity<T>>> batch,
                String position,
                ReadContext context) {
            this.source = source;
            this.batch = batch;
            this.position = position;
            this.state = context.state().position(position).token();
        }

        @Override
        public Step<T> next() throws Exception {
            SyncStep<B> read = Checks.notNull(source.read(state), "A custom strategy's step");
            Step<T> step = read.toStep(position, batch);
            if (step.pause() != Pause.NONE) {
                loops.reset();
            } else if (loops.returns(state, read.state())) {
                throw new BadBatchException("The strategy asks for its next step at once, but its state repeats");
            }
            state = read.state();
            return step;
        }
    }
}
