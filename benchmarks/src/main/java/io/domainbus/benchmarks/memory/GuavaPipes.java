package io.domainbus.benchmarks.memory;

import com.google.common.eventbus.AllowConcurrentEvents;
import com.google.common.eventbus.AsyncEventBus;
import com.google.common.eventbus.Subscribe;
import io.domainbus.benchmarks.harness.Tick;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Guava's asynchronous bus. It has one executor a bus, so order and isolation take a bus for each subscriber. */
public final class GuavaPipes {
    private GuavaPipes() {}

    static Pipe queued(Shape shape, List<Consumer<Tick>> handlers) {
        AsyncEventBus[] buses = new AsyncEventBus[handlers.size()];
        for (int i = 0; i < buses.length; i++) {
            buses[i] = new AsyncEventBus(Executors.newSingleThreadExecutor());
            buses[i].register(listener(handlers.get(i)));
        }
        return tick -> {
            for (AsyncEventBus bus : buses) {
                bus.post(tick);
            }
        };
    }

    public static Object listener(Consumer<Tick> handler) {
        return new Listener(handler);
    }

    static final class Listener {
        private final Consumer<Tick> handler;

        Listener(Consumer<Tick> handler) {
            this.handler = handler;
        }

        @Subscribe
        @AllowConcurrentEvents
        void on(Tick tick) {
            handler.accept(tick);
        }
    }
}
