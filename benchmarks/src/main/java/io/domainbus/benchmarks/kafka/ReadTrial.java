package io.domainbus.benchmarks.kafka;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.common.util.concurrent.Uninterruptibles;
import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.benchmarks.harness.Tally;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Trial;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * A round reads the whole topic once, whatever the laps. The reader is held at its first record until the clock starts,
 * so joining the group is not timed, and the clock stops when the handler has seen the last.
 */
final class ReadTrial implements Trial {
    private final Topic topic;
    private final Reader reader;
    private final Tally tally;
    private final Consumer<Tick> handler;
    private StartingGate gate = new StartingGate();
    private AutoCloseable reading = () -> {};

    ReadTrial(Topic topic, boolean handlerBlocks, Reader reader) {
        this.topic = topic;
        this.reader = reader;
        tally = new Tally(topic.script());
        Consumer<Tick> block = tick -> Uninterruptibles.sleepUninterruptibly(1, MILLISECONDS);
        handler = handlerBlocks ? block.andThen(tally) : tally;
    }

    @Override
    public void prepare(int laps) throws Exception {
        tally.expect(1);
        gate = new StartingGate();
        reading = reader.start(topic, gate, handler);
        gate.reached.get(1, MINUTES);
    }

    @Override
    public long run(int laps) throws InterruptedException {
        gate.opened.complete(true);
        tally.await();
        return topic.events();
    }

    @Override
    public void verify() throws Exception {
        reading.close();
        tally.verify();
    }

    @Override
    public void close() {
        reader.close();
    }

    /** A feed's polling thread asks {@code knows} of each record, so it cannot read ahead while the gate is shut. */
    private static final class StartingGate implements EventCodec {
        final CompletableFuture<Boolean> reached = new CompletableFuture<>();
        final CompletableFuture<Boolean> opened = new CompletableFuture<>();

        @Override
        public DomainEvent decode(EncodedEvent encoded) {
            pass();
            return StoredTick.CODEC.decode(encoded);
        }

        @Override
        public EncodedEvent encode(DomainEvent event) {
            return StoredTick.CODEC.encode(event);
        }

        @Override
        public boolean knows(String name) {
            pass();
            return StoredTick.CODEC.knows(name);
        }

        @Override
        public String contentType() {
            return StoredTick.CODEC.contentType();
        }

        private void pass() {
            if (!opened.isDone()) {
                reached.complete(true);
                opened.join();
            }
        }
    }
}
