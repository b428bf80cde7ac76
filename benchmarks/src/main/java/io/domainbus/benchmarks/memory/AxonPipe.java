package io.domainbus.benchmarks.memory;

import io.domainbus.benchmarks.harness.Tick;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.axonframework.eventhandling.DirectEventProcessingStrategy;
import org.axonframework.eventhandling.EventMessage;
import org.axonframework.eventhandling.EventMessageHandler;
import org.axonframework.eventhandling.EventProcessingStrategy;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.eventhandling.SimpleEventBus;
import org.axonframework.eventhandling.SimpleEventHandlerInvoker;
import org.axonframework.eventhandling.SubscribingEventProcessor;
import org.axonframework.eventhandling.async.AsynchronousEventProcessingStrategy;
import org.axonframework.eventhandling.async.SequencingPolicy;
import org.axonframework.eventhandling.async.SequentialPerAggregatePolicy;
import org.axonframework.eventhandling.async.SequentialPolicy;

/** Axon's subscribing processor, with handlers that need no reflection and messages that are made beforehand. */
public final class AxonPipe implements Pipe {
    private final SimpleEventBus bus = SimpleEventBus.builder().build();
    private final EventMessage<?>[] messages;

    private AxonPipe(Shape shape, List<Consumer<Tick>> handlers, EventProcessingStrategy strategy) {
        messages = shape.script().ticks().stream().map(AxonPipe::message).toArray(EventMessage<?>[]::new);
        SubscribingEventProcessor.builder()
                .name("ticks")
                .messageSource(bus)
                .processingStrategy(strategy)
                .eventHandlerInvoker(SimpleEventHandlerInvoker.builder()
                        .eventHandlers(handlers.stream().map(AxonPipe::handler).toList())
                        .build())
                .build()
                .start();
    }

    static Pipe inline(Shape shape, List<Consumer<Tick>> handlers) {
        return new AxonPipe(shape, handlers, DirectEventProcessingStrategy.INSTANCE);
    }

    public static Pipe queued(Shape shape, List<Consumer<Tick>> handlers) {
        return on(Executors.newFixedThreadPool(shape.concurrency()), shape, handlers);
    }

    static Pipe on(Executor threads, Shape shape, List<Consumer<Tick>> handlers) {
        SequencingPolicy<? super EventMessage<?>> order =
                shape.concurrency() == 1 ? new SequentialPolicy() : SequentialPerAggregatePolicy.instance();
        return new AxonPipe(shape, handlers, new AsynchronousEventProcessingStrategy(threads, order));
    }

    @Override
    public void publish(Tick tick) {
        bus.publish(messages[tick.position()]);
    }

    @Override
    public void publishAll(List<Tick> ticks) {
        int first = ticks.get(0).position();
        bus.publish(Arrays.asList(messages).subList(first, first + ticks.size()));
    }

    private static EventMessage<?> message(Tick tick) {
        return new GenericDomainEventMessage<>("Order", tick.aggregateId(), tick.aggregateVersion(), tick);
    }

    private static EventMessageHandler handler(Consumer<Tick> handler) {
        return message -> {
            handler.accept((Tick) message.getPayload());
            return message;
        };
    }
}
