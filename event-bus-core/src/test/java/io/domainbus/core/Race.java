package io.domainbus.core;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.LincheckAssertionError;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.verifier.Verifier;

/**
 * A few threads that race from a prepared state, and what must hold afterwards. Lincheck's model checker runs their
 * interleavings, those with the fewest switches first, and prints the one that fails.
 *
 * @param afterwards runs alone once the threads have ended, but still under the checker, whose identity hashes it needs
 */
public record Race(List<Runnable> threads, Runnable afterwards, Runnable outcome) {
    /** The tag of the tests that the build runs in a JVM of their own. */
    public static final String TAG = "race";

    /** The property that sets how many interleavings each race gets, and enables the races that are slow to check. */
    static final String LONG_RUN = "domainbus.interleavings";

    private static final int INTERLEAVINGS = Integer.getInteger(LONG_RUN, 200);

    // Lincheck makes its subject and its verifier from their classes, so they meet here.
    private static Supplier<Race> preparation;
    private static Subject latest;
    private static Subject judged;

    public Race(List<Runnable> threads, Runnable outcome) {
        this(threads, () -> {}, outcome);
    }

    /** Checks a race, which is prepared afresh for each interleaving. */
    public static synchronized void check(Supplier<Race> race) throws ReflectiveOperationException {
        preparation = race;
        judged = null;
        Method thread = Subject.class.getMethod("thread", int.class);
        List<List<Actor>> threads = IntStream.range(0, race.get().threads.size())
                .mapToObj(index -> List.of(new Actor(thread, List.of(index))))
                .toList();
        Actor afterwards = new Actor(Subject.class.getMethod("afterwards"), List.of());
        try {
            options()
                    .addCustomScenario(new ExecutionScenario(List.of(), threads, List.of(afterwards), null))
                    .check(Subject.class);
        } catch (LincheckAssertionError trace) {
            throw new AssertionError(trace.getMessage(), judged != null ? judged.error : null);
        }
    }

    private static ModelCheckingOptions options() throws ClassNotFoundException {
        return new ModelCheckingOptions()
                .iterations(0)
                .invocationsPerIteration(INTERLEAVINGS)
                .verifier(Judge.class)
                .minimizeFailedScenario(false)
                .invocationTimeout$lincheck(120_000) // the first interleaving also rewrites every class that it meets
                // By default it takes a loop over the smallest ring for a spin, and lets the other thread finish.
                .loopIterationsBeforeThreadSwitch(24)
                // It waits for the clock, which the checker stops.
                .addGuarantee(oneStep("support.Spin", "pause"))
                // These touch only what one thread owns or a lock guards, so a switch inside them shows nothing new.
                .addGuarantee(oneStep("support.Propagation", "capture"))
                .addGuarantee(oneStep("dispatch.Threads", "tidy", "reset"))
                .addGuarantee(oneStep("dispatch.SharedThreads", "employer"))
                .addGuarantee(oneStep("publish.Routes", "of", "without", "forgetting"))
                .addGuarantee(oneStep("publish.Publication", "plan", "aggregates"))
                .addGuarantee(oneStep("support.Effects", "add", "take"))
                .addGuarantee(oneStep("dispatch.Watchdog", "start"))
                .addGuarantee(oneStep("HeldTasks", "add", "take"));
    }

    private static ManagedStrategyGuarantee oneStep(String type, String... methods) throws ClassNotFoundException {
        return forClasses(Class.forName("io.domainbus.core." + type).getName())
                .methods(methods)
                .ignore();
    }

    public static final class Subject {
        private final Race race = preparation.get();
        private Throwable error;

        @SuppressWarnings("StaticAssignmentInConstructor")
        public Subject() {
            latest = this;
        }

        public void thread(int index) {
            run(race.threads.get(index));
        }

        public void afterwards() {
            run(race.afterwards);
        }

        private void run(Runnable part) {
            try {
                part.run();
            } catch (RuntimeException | AssertionError thrown) {
                error = thrown; // Lincheck would take it for a result
            }
        }
    }

    /** Checks the outcome after each interleaving. Unlike a validation method, it runs outside the checker. */
    public static final class Judge implements Verifier {
        public Judge(Class<?> specification) {}

        @Override
        public boolean verifyResults(ExecutionScenario scenario, ExecutionResult results) {
            judged = latest;
            if (judged.error == null) {
                judged.run(judged.race.outcome);
            }
            return judged.error == null;
        }
    }
}
