package io.domainbus.vertx;

import io.vertx.core.AbstractVerticle;
import io.vertx.core.Context;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A verticle that does nothing but hear of its own end, which is the only way that Vert.x tells of a close. It is the child
 * of the verticle that deploys it, and stops before that; without one it stops when Vert.x closes.
 */
final class Anchor extends AbstractVerticle {
    private final CompletableFuture<Context> started = new CompletableFuture<>();
    private volatile Consumer<Runnable> onStop = Runnable::run;
    private volatile Supplier<Future<Void>> undeploy = Future::succeededFuture;

    /** Vert.x waits until {@code onStop} has run its argument. It is also called if the deployment fails. */
    Future<String> deploy(Vertx on, Consumer<Runnable> onStop) {
        this.onStop = onStop;
        Supplier<Anchor> self = () -> this;
        Future<String> deployed = on.deployVerticle(self, new DeploymentOptions());
        deployed.onFailure(refused -> onStop.accept(() -> {}));
        undeploy = () ->
                deployed.compose(id -> on.deploymentIDs().contains(id) ? on.undeploy(id) : Future.succeededFuture());
        return deployed;
    }

    /** Completes once it has started. What is made on that context lasts until it has stopped. */
    CompletableFuture<Context> context() {
        return started;
    }

    CompletableFuture<Void> undeploy() {
        return undeploy.get().toCompletionStage().toCompletableFuture();
    }

    @Override
    public void start() {
        started.complete(context);
    }

    @Override
    public void stop(Promise<Void> stopped) {
        onStop.accept(stopped::complete);
    }
}
