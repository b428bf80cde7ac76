package io.domainbus.spring.lifecycle;

import io.domainbus.EventBus;
import io.domainbus.spring.publish.Gate;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

/**
 * Registers the subscribers before the web server starts. It closes the bus once the server and Spring's executors have stopped
 * publishing, and before any bean is destroyed. A context that only pauses keeps its bus.
 */
public final class BusLifecycle implements SmartLifecycle, ApplicationListener<ContextClosedEvent> {
    private static final Logger log = LoggerFactory.getLogger(BusLifecycle.class);

    /** How long the bus may take to end after its grace, as when the database does not answer. */
    private static final Duration TIME_TO_END = Duration.ofSeconds(3);

    private final ConfigurableApplicationContext context;
    private final EventBus bus;
    private final Runnable register;
    private final Gate registered;
    private final Supplier<Duration> grace;
    private volatile boolean running;

    /** At the first start it registers, and then opens the gate. */
    public BusLifecycle(
            ConfigurableApplicationContext context,
            EventBus bus,
            Runnable register,
            Gate registered,
            Supplier<Duration> grace) {
        this.context = context;
        this.bus = bus;
        this.register = register;
        this.registered = registered;
        this.grace = grace;
    }

    @Override
    public int getPhase() {
        return ExecutorConfigurationSupport.DEFAULT_PHASE - 1;
    }

    @Override
    public void start() {
        if (!registered.isOpen()) {
            register.run();
            registered.open();
        }
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        if (context.isClosed()) {
            close();
        } else {
            await(bus.whenIdle(), grace.get());
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** A context that is closed while it is paused stops nothing again. */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (!running && context.isClosed()) {
            close();
        }
    }

    /** On another thread, since ending may ask the database. The first call sets the grace, and the second waits and logs what is left. */
    private void close() {
        Duration left = grace.get();
        Runnable closing = () -> {
            var unused = bus.closeAsync(left);
            bus.close();
        };
        await(
                CompletableFuture.runAsync(closing, new SimpleAsyncTaskExecutor("domainbus-close-")),
                left.plus(TIME_TO_END));
    }

    private static void await(CompletionStage<Void> stage, Duration limit) {
        try {
            stage.toCompletableFuture().get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException unfinished) {
            log.warn("The bus has not come to rest within {} ms", limit.toMillis(), unfinished);
        }
    }
}
