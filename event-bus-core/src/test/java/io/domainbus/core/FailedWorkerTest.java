package io.domainbus.core;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.series;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.BusScheduler;
import io.domainbus.EventBus;
import io.domainbus.Subscription;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The clock's error stands for a full heap, which may stop the engine's own code anywhere. */
class FailedWorkerTest {
    private final HeldTasks tasks = new HeldTasks();
    private final AtomicBoolean clockFails = new AtomicBoolean();
    private final BusScheduler scheduler = (BusScheduler) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {BusScheduler.class}, (unused, method, arguments) -> {
                if (method.getName().equals("clock") && clockFails.getAndSet(false)) {
                    throw new StackOverflowError();
                }
                return method.invoke(tasks, arguments);
            });

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closingItsSubscriptionDoesNotInterruptTheThreadThatItHasLeft(boolean withTimeout) {
        EventBus bus = JdkEventBus.builder().scheduler(scheduler).build();
        Subscription mail = bus.subscribeAll(
                withTimeout ? named("mail").attemptTimeout(Duration.ofSeconds(1)) : named("mail"), event -> {
                    clockFails.set(true);
                    throw new IllegalStateException("down");
                });
        bus.publishAll(series("a", 1, 1));
        assertThatThrownBy(tasks::runAll).isInstanceOf(StackOverflowError.class);

        var unused = mail.closeAsync(Duration.ZERO);

        assertThat(Thread.interrupted()).isFalse();
    }
}
