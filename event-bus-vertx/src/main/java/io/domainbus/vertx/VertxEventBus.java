package io.domainbus.vertx;

import io.domainbus.BusScheduler;
import io.domainbus.EventBusException;
import io.domainbus.core.BusBuilder;
import io.domainbus.core.EngineBus;
import io.domainbus.support.Checks;
import io.domainbus.support.Failures;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.lang.reflect.Method;
import java.util.ServiceConfigurationError;
import org.jspecify.annotations.Nullable;

/**
 * The event bus on Vert.x 4.5 or 5, which supplies its event loops, workers and timers.
 *
 * <p>A blocking handler runs on one of the bus's workers. An async one runs on the context that it was subscribed
 * on, which inside an HTTP request is the request's, and otherwise on one event loop for each subscription. If it was
 * subscribed in a worker verticle that is then undeployed, it moves to a thread of the bus.
 *
 * <p>Several buses may share a {@code Vertx}, and share neither events nor pools. Each deploys a verticle of its own to
 * hear when Vert.x closes, and undeploying that closes the bus.
 */
public final class VertxEventBus extends EngineBus {

    private VertxEventBus(Builder settings, BusScheduler scheduler, Runnable releaseThreads) {
        super(settings, scheduler, releaseThreads);
    }

    /** Returns a bus with the default settings, on a {@code Vertx} that it closes when it closes. */
    public static VertxEventBus create() {
        return builder().build();
    }

    /** Returns a bus with the default settings, on the caller's {@code Vertx}; see {@link Builder#vertx}. */
    public static VertxEventBus create(Vertx vertx) {
        return builder().vertx(vertx).build();
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    protected boolean tryToOpen(Method method) {
        return method.trySetAccessible();
    }

    /** Collects a bus's settings. Not thread-safe. */
    public static final class Builder extends BusBuilder<Builder> {
        private @Nullable Vertx vertx;

        private Builder() {}

        /**
         * Borrows a {@code Vertx}, which stays open when the bus closes. Close the bus first: a closing {@code Vertx}
         * waits for the bus to drain, but has closed its clients by then. Default: the bus makes its own.
         */
        public Builder vertx(Vertx vertx) {
            this.vertx = Checks.notNull(vertx, "vertx");
            return this;
        }

        /**
         * {@inheritDoc}
         *
         * @throws IllegalArgumentException if both a {@code Vertx} and a scheduler were given
         * @throws IllegalStateException if the {@code Vertx} is closed
         * @throws EventBusException if Vert.x cannot start on the application's version of Netty
         */
        @Override
        public VertxEventBus build() {
            BusScheduler supplied = suppliedScheduler();
            if (supplied != null && vertx != null) {
                throw new IllegalArgumentException("A scheduler replaces Vert.x, so give the bus one or the other");
            }
            if (supplied != null) {
                return new VertxEventBus(this, supplied, () -> {});
            }
            VertxScheduler threads =
                    Outside.call(() -> new VertxScheduler(vertx != null ? vertx : startVertx(), vertx == null));
            VertxEventBus bus = Outside.call(() -> new VertxEventBus(this, threads, threads::close));
            threads.beforeVertxStops(bus::closeThen);
            threads.awaitDeployment();
            return bus;
        }

        private static Vertx startVertx() {
            try {
                FileSystemOptions noCacheFolder = new FileSystemOptions().setClassPathResolvingEnabled(false);
                return Vertx.vertx(new VertxOptions().setFileSystemOptions(noCacheFolder));
            } catch (LinkageError | ServiceConfigurationError mismatch) {
                throw new EventBusException(
                        "Vert.x cannot start, most likely because the application has another version of Netty than it"
                                + " needs (Vert.x 5 needs Netty 4.2, and Vert.x 4.5 needs 4.1). Use"
                                + " io.domainbus.core.JdkEventBus, which has the same options and needs neither: "
                                + Failures.summary(mismatch),
                        mismatch);
            }
        }
    }
}
