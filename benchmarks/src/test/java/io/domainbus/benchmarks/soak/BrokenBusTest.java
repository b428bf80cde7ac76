package io.domainbus.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import io.domainbus.EventBus;
import io.domainbus.EventHandler;
import io.domainbus.ShutdownReport;
import io.domainbus.SubscriptionOptions;
import io.domainbus.benchmarks.harness.BusLog;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

/** The soak must fail on a bus that does one thing wrong, once. */
class BrokenBusTest {
    private static final String VICTIM = "broken-calm-1";

    private final Findings findings = new Findings(Duration.ofSeconds(1));
    private volatile CountDownLatch broken = new CountDownLatch(1);
    private volatile Step struck;

    private interface Fault {
        void handle(EventHandler<Step> handler, Step step) throws Exception;
    }

    /** The bus closes only once it has gone on to another event, since it would report the call that is running. */
    @Test
    void findsALostEvent() throws InterruptedException {
        loseOne(once((handler, step) -> {
            if (!step.equals(struck)) {
                handler.handle(step);
                broken.countDown();
            }
        }));

        assertFound("Lost: .*'" + VICTIM + "'.*");
    }

    @Test
    void findsADuplicate() throws InterruptedException {
        live(once((handler, step) -> {
                    handler.handle(step);
                    handler.handle(step);
                    broken.countDown();
                }))
                .closeInFlight(Duration.ZERO);

        assertFound("Duplicated: in '" + VICTIM + "'.*");
    }

    @Test
    void findsTwoEventsSwapped() throws InterruptedException {
        AtomicReference<Step> held = new AtomicReference<>();
        live(once((handler, step) -> {
                    if (held.compareAndSet(null, step)) {
                        return;
                    }
                    handler.handle(step);
                    if (step.aggregate == held.get().aggregate) {
                        handler.handle(held.get());
                        broken.countDown();
                    }
                }))
                .closeInFlight(Duration.ZERO);

        assertFound("Reordered: in '" + VICTIM + "'.*");
    }

    @Test
    void findsAContextThatIsNotThePublishers() throws InterruptedException {
        live(once((handler, step) -> {
                    MDC.put(Step.MDC_KEY, "stale");
                    handler.handle(step);
                    broken.countDown();
                }))
                .closeInFlight(Duration.ZERO);

        assertFound("Wrong context: in '" + VICTIM + "'.*");
    }

    @Test
    void findsAReportThatLeavesAnEventOut() throws InterruptedException {
        UnaryOperator<EventBus> hanging = once((handler, step) -> {
            broken.countDown();
            new CountDownLatch(1).await();
        });
        loseOne(bus -> after(
                "closeAsync",
                hanging.apply(bus),
                closing -> ((CompletionStage<?>) closing)
                        .thenApply(report -> new ShutdownReport(((ShutdownReport) report)
                                .undelivered().stream()
                                        .filter(left -> !left.subscription().equals(VICTIM))
                                        .toList()))));

        assertFound("Lost: .*'" + VICTIM + "'.*");
    }

    @Test
    void findsAStageThatNeverCompletes() throws InterruptedException {
        broken.countDown();
        live(bus -> after("whenIdle", bus, idle -> new CompletableFuture<Void>()))
                .drain();

        assertFound("Stuck: whenIdle.*");
    }

    private void assertFound(String violation) {
        assertThat(findings.violations()).anyMatch(each -> each.matches(violation));
    }

    /** The soak cannot follow an event whose publishAndSettle was cancelled or closed on, so such a life is lived again. */
    private void loseOne(UnaryOperator<EventBus> wrapper) throws InterruptedException {
        do {
            broken = new CountDownLatch(1);
            struck = null;
            live(wrapper).closeInFlight(Duration.ZERO);
        } while (struck.inDoubt && findings.isClean());
    }

    private Life live(UnaryOperator<EventBus> wrapper) throws InterruptedException {
        BusLog.discard();
        Life.Plan plan = new Life.Plan("broken", 1_024, Duration.ofMillis(10), false);
        Life life = new Life(plan, new SplittableRandom(1), wrapper, findings);
        broken.await();
        return life;
    }

    /** Puts the fault between the bus and one handler, until it has struck. */
    @SuppressWarnings("unchecked")
    private UnaryOperator<EventBus> once(Fault fault) {
        return bus -> Reflection.newProxy(EventBus.class, (proxy, method, arguments) -> {
            if (method.getName().equals("subscribe")
                    && ((SubscriptionOptions) arguments[1]).name().orElseThrow().equals(VICTIM)) {
                EventHandler<Step> handler = (EventHandler<Step>) arguments[2];
                CountDownLatch ofThisLife = broken;
                arguments[2] = (EventHandler<Step>) step -> {
                    if (ofThisLife.getCount() > 0) {
                        struck = struck == null ? step : struck;
                        fault.handle(handler, step);
                    } else {
                        handler.handle(step);
                    }
                };
            }
            return call(bus, method, arguments);
        });
    }

    /** Changes what one method returns. */
    private static EventBus after(String name, EventBus bus, UnaryOperator<Object> change) {
        return Reflection.newProxy(EventBus.class, (proxy, method, arguments) -> {
            Object result = call(bus, method, arguments);
            return method.getName().equals(name) ? change.apply(result) : result;
        });
    }

    private static Object call(EventBus bus, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(bus, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
