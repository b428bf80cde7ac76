package io.domainbus.benchmarks.memory;

import io.domainbus.benchmarks.harness.Tick;
import java.util.List;
import java.util.function.Consumer;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.util.concurrent.Queues;

/** A Reactor sink without its check for concurrent publishers, whose queue is fused with that of {@code publishOn}. */
record ReactorPipe(Sinks.Many<Tick> sink) implements Pipe {
    static Pipe open(Shape shape, List<Consumer<Tick>> handlers) {
        Sinks.Many<Tick> sink = Sinks.unsafe()
                .many()
                .unicast()
                .onBackpressureBuffer(Queues.<Tick>get(Shape.BUFFER).get());
        sink.asFlux().publishOn(Schedulers.single(), Shape.BUFFER).subscribe(handlers.get(0));
        return new ReactorPipe(sink);
    }

    @Override
    public void publish(Tick tick) {
        while (sink.tryEmitNext(tick) == Sinks.EmitResult.FAIL_OVERFLOW) {
            Thread.onSpinWait();
        }
    }
}
