package io.domainbus.benchmarks.memory;

import static java.util.Objects.requireNonNull;

import com.lmax.disruptor.BlockingWaitStrategy;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.SleepingWaitStrategy;
import com.lmax.disruptor.WaitStrategy;
import com.lmax.disruptor.YieldingWaitStrategy;
import com.lmax.disruptor.dsl.Disruptor;
import com.lmax.disruptor.dsl.ProducerType;
import com.lmax.disruptor.util.DaemonThreadFactory;
import io.domainbus.benchmarks.harness.Tick;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The LMAX Disruptor, claiming a batch's slots in one step. Tuned, it is told when it has a single producer. */
final class DisruptorPipe implements Pipe {
    private final Disruptor<Slot> disruptor;
    private final RingBuffer<Slot> ring;

    private DisruptorPipe(List<Consumer<Tick>> handlers, ProducerType producers, WaitStrategy waiting) {
        disruptor = new Disruptor<>(Slot::new, Shape.BUFFER, DaemonThreadFactory.INSTANCE, producers, waiting);
        for (Consumer<Tick> handler : handlers) {
            disruptor.handleEventsWith((slot, sequence, endOfBatch) -> handler.accept(requireNonNull(slot.tick)));
        }
        ring = disruptor.start();
    }

    /** At its fastest, at the price of a core for each consumer, even when idle. */
    static Pipe yielding(Shape shape, List<Consumer<Tick>> handlers) {
        return new DisruptorPipe(handlers, producers(shape), new YieldingWaitStrategy());
    }

    static Pipe sleeping(Shape shape, List<Consumer<Tick>> handlers) {
        return new DisruptorPipe(handlers, producers(shape), new SleepingWaitStrategy());
    }

    static Pipe blocking(Shape shape, List<Consumer<Tick>> handlers) {
        return new DisruptorPipe(handlers, producers(shape), new BlockingWaitStrategy());
    }

    /** Like Domainbus, this takes events from any thread and burns no CPU when idle. */
    static Pipe defaults(Shape shape, List<Consumer<Tick>> handlers) {
        return new DisruptorPipe(handlers, ProducerType.MULTI, new BlockingWaitStrategy());
    }

    private static ProducerType producers(Shape shape) {
        return shape.publishers() == 1 ? ProducerType.SINGLE : ProducerType.MULTI;
    }

    @Override
    public void publish(Tick tick) {
        long sequence = ring.next();
        ring.get(sequence).tick = tick;
        ring.publish(sequence);
    }

    @Override
    public void publishAll(List<Tick> ticks) {
        int size = ticks.size();
        long last = ring.next(size);
        long first = last - size + 1;
        for (int i = 0; i < size; i++) {
            ring.get(first + i).tick = ticks.get(i);
        }
        ring.publish(first, last);
    }

    @Override
    public void close() {
        disruptor.shutdown();
    }

    private static final class Slot {
        @Nullable
        Tick tick;
    }
}
