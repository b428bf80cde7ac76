package io.domainbus.benchmarks.memory;

import io.domainbus.benchmarks.harness.Tick;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.MessageCodec;
import java.util.List;
import java.util.function.Consumer;

/** Vert.x's own event bus, with a local consumer and a codec that passes the reference. */
public record VertxPipe(Vertx vertx, DeliveryOptions options) implements Pipe {
    private static final String ADDRESS = "ticks";

    public static VertxPipe open(Shape shape, List<Consumer<Tick>> handlers) {
        Vertx vertx = Vertx.vertx();
        Consumer<Tick> handler = handlers.get(0);
        vertx.eventBus()
                .registerCodec(new ByReference())
                .<Tick>localConsumer(ADDRESS, message -> handler.accept(message.body()))
                .completion()
                .await();
        return new VertxPipe(vertx, new DeliveryOptions().setCodecName(ADDRESS).setLocalOnly(true));
    }

    @Override
    public void publish(Tick tick) {
        vertx.eventBus().send(ADDRESS, tick, options);
    }

    private static final class ByReference implements MessageCodec<Tick, Tick> {
        @Override
        public Tick transform(Tick tick) {
            return tick;
        }

        @Override
        public void encodeToWire(Buffer buffer, Tick tick) {
            throw new UnsupportedOperationException("Local only");
        }

        @Override
        public Tick decodeFromWire(int position, Buffer buffer) {
            throw new UnsupportedOperationException("Local only");
        }

        @Override
        public String name() {
            return ADDRESS;
        }

        @Override
        public byte systemCodecID() {
            return -1;
        }
    }
}
