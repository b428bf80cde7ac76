package io.domainbus.vertx;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.labels;
import static io.domainbus.contract.Events.series;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.domainbus.BusClosedException;
import io.domainbus.EventBus;
import io.domainbus.Subscription;
import io.domainbus.contract.BusScenario;
import io.domainbus.contract.OrderEvent;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.Probe;
import io.domainbus.core.RealTime;
import io.vertx.core.AbstractVerticle;
import io.vertx.core.Context;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.net.NetClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The bus on a borrowed {@code Vertx}, among verticles. */
final class InsideVertxTest extends BusScenario {
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(2));
    private final EventBus bus = VertxEventBus.create(vertx);

    InsideVertxTest() {
        super(new RealTime(VertxEventBus::builder));
    }

    @AfterEach
    void closeVertx() {
        await(bus.closeAsync(Duration.ZERO));
        await(vertx.close().toCompletionStage());
    }

    /** Runs the code as a verticle's start, and returns that verticle's context. */
    private Context deploy(ThreadingModel model, Runnable start) {
        return deploy(new DeploymentOptions().setThreadingModel(model), start);
    }

    private static DeploymentOptions workerWithItsOwnPool() {
        return new DeploymentOptions().setThreadingModel(ThreadingModel.WORKER).setWorkerPoolName("own");
    }

    private Context deploy(DeploymentOptions options, Runnable start) {
        AtomicReference<Context> deployed = new AtomicReference<>();
        Supplier<AbstractVerticle> verticle = () -> new AbstractVerticle() {
            @Override
            public void start() {
                deployed.set(context);
                start.run();
            }
        };
        await(vertx.deployVerticle(verticle, options).toCompletionStage());
        return deployed.get();
    }

    @ParameterizedTest
    @EnumSource(names = {"EVENT_LOOP", "WORKER"})
    void anAsyncHandlerRunsOnTheSubscribingVerticlesContext(ThreadingModel model) {
        Queue<Context> contexts = new ConcurrentLinkedQueue<>();
        probe.failTimes("a1", 1).onEach(event -> contexts.add(Vertx.currentContext()));
        Context verticle = deploy(
                model, () -> bus.subscribeAsync(Placed.class, named("mail").retry(QUICKLY), probe::handleAsync));

        bus.publishAll(events("a1", "a2"));
        await(bus.whenIdle());

        assertThat(contexts).hasSize(3).containsOnly(verticle);
    }

    @Test
    void otherAsyncHandlersAreSpreadOverTheEventLoops() {
        Set<Thread> loops = ConcurrentHashMap.newKeySet();
        probe.onEach(event -> {
            assertThat(Context.isOnEventLoopThread()).isTrue();
            loops.add(Thread.currentThread());
        });
        IntStream.range(0, 4).forEach(n -> bus.subscribeAsync(Placed.class, probe::handleAsync));

        bus.publish(event("a1"));
        await(bus.whenIdle());

        assertThat(loops).hasSize(2);
    }

    @Test
    void aBlockingHandlerStaysOffTheEventLoopOfItsVerticle() {
        CompletableFuture<Boolean> onLoop = new CompletableFuture<>();

        deploy(ThreadingModel.EVENT_LOOP, () -> {
            bus.subscribeAll(event -> onLoop.complete(Context.isOnEventLoopThread()));
            bus.publish(event("a1"));
        });

        assertThat(await(onLoop)).isFalse();
    }

    @ParameterizedTest
    @EnumSource(names = {"EVENT_LOOP", "WORKER"})
    void subscriptionsAndTheirRetriesOutliveTheVerticleThatMadeThem(ThreadingModel model) {
        Probe async = new Probe().failTimes("a1", 1).failTimes("a2", 1);
        probe.failTimes("a1", 1).failTimes("a2", 1);
        Context verticle = deploy(model, () -> {
            bus.subscribeAll(probe::handle);
            bus.subscribeAsync(Placed.class, async::handleAsync);
            bus.publish(event("a1"));
        });

        await(vertx.undeploy(verticle.deploymentID()).toCompletionStage());
        bus.publish(event("a2"));

        awaitCompleted(probe, "a1", "a2");
        awaitCompleted(async, "a1", "a2");
    }

    @Test
    void aWorkerVerticleThatIsUndeployedWhileItsHandlerRunsLosesNothing() {
        Semaphore letGo = new Semaphore(0);
        probe.on("a1", letGo::acquireUninterruptibly);
        Context verticle = deploy(ThreadingModel.WORKER, () -> bus.subscribeAsync(Placed.class, probe::handleAsync));
        bus.publishAll(series("a", 1, 500));
        awaitStarted(probe, "a1");

        CompletionStage<Void> undeployed =
                vertx.undeploy(verticle.deploymentID()).toCompletionStage();
        letGo.release();

        await(undeployed);
        awaitCompleted(probe, "a500");
    }

    @Test
    void aSubscriptionOutlivesAWorkerVerticleWhosePoolEndsWithIt() {
        Context verticle = deploy(workerWithItsOwnPool(), () -> bus.subscribeAsync(Placed.class, probe::handleAsync));
        bus.publishAll(series("a", 1, 500));

        await(vertx.undeploy(verticle.deploymentID()).toCompletionStage());
        bus.publishAll(series("a", 501, 1_000));

        await(bus.whenIdle());
        assertThat(probe.completed()).isEqualTo(labels(series("a", 1, 1_000)));
    }

    @Test
    void aBusThatAWorkerVerticleBuiltRepliesOnAnEventLoopAndOutlivesIt() {
        CompletableFuture<EventBus> built = new CompletableFuture<>();
        Context verticle = deploy(workerWithItsOwnPool(), () -> built.complete(VertxEventBus.create(vertx)));
        EventBus own = closedAfterTheTest(await(built));
        own.subscribeAll(probe.hold("a1").failTimes("a1", 1)::handle);
        await(vertx.undeploy(verticle.deploymentID()).toCompletionStage());

        own.publish(event("a1"));
        CompletionStage<Boolean> onLoop = own.whenIdle().thenApply(idle -> Context.isOnEventLoopThread());
        probe.releaseAll();

        assertThat(await(onLoop)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theStageOfACloseContinuesOnTheCallingVerticlesContext(boolean wholeBus) {
        Subscription mail = bus.subscribeAll(probe.hold("a1")::handle);
        bus.publish(event("a1"));
        CompletableFuture<Context> continuedOn = new CompletableFuture<>();
        Context verticle = deploy(
                ThreadingModel.EVENT_LOOP,
                () -> (wholeBus ? bus.closeAsync(ofDays(1)) : mail.closeAsync(ofDays(1)))
                        .thenRun(() -> continuedOn.complete(Vertx.currentContext())));

        probe.releaseAll();

        assertThat(await(continuedOn)).isSameAs(verticle);
    }

    @Test
    void aBlockingHandlerRunsOnAWorkerThatBelongsToNoVerticle() {
        CompletableFuture<String> where = new CompletableFuture<>();
        deploy(ThreadingModel.EVENT_LOOP, () -> {
            bus.subscribeAll(event -> where.complete(
                    Context.isOnWorkerThread() + " " + Vertx.currentContext().deploymentID()));
            bus.publish(event("a1"));
        });

        assertThat(await(where)).isEqualTo("true null");
    }

    @Test
    void whatAHandlerPublishesFromAVertxCallbackIsAHandlersPublish() {
        bus.subscribeAsync(
                OrderEvent.class,
                named("saga").buffer(bounded(4)),
                event -> event instanceof Placed
                        ? vertx.timer(1)
                                .compose(answered ->
                                        Future.fromCompletionStage(bus.publishAsync(OrderEvent.paid("other", 1))))
                                .toCompletionStage()
                        : probe.handleAsync(event));

        deploy(
                ThreadingModel.EVENT_LOOP,
                () -> IntStream.range(0, 100).forEach(n -> bus.publishAsync(event(n + "-1"))));

        eventually(() -> assertThat(probe.completed()).hasSize(100));
    }

    @Test
    void whatFailsBecauseAClosingVertxHasClosedItsClientsIsInTheReport() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            NetClient client = vertx.createNetClient();
            CompletableFuture<Void> asked = new CompletableFuture<>();
            bus.subscribeAsync(Placed.class, named("shipping").retry(QUICKLY), event -> {
                CompletableFuture<Void> answer = new CompletableFuture<>();
                client.connect(silent.getLocalPort(), silent.getInetAddress().getHostAddress())
                        .onFailure(answer::completeExceptionally)
                        .onSuccess(socket -> {
                            socket.closeHandler(closed -> answer.completeExceptionally(new IOException("closed")));
                            asked.complete(null);
                        });
                return answer;
            });
            bus.publishAll(events("a1", "a2", "b1"));
            await(asked);

            await(vertx.close().toCompletionStage());

            assertThat(undelivered(await(bus.closeAsync(ofDays(1))))).containsExactlyInAnyOrder("a1", "a2", "b1");
        }
    }

    @Test
    void aVertxThatClosesAtOnceStillDrainsTheBus() {
        for (int round = 0; round < 100; round++) {
            Vertx brief = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(2));
            EventBus own = VertxEventBus.create(brief);
            own.subscribeAll(probe::handle);
            own.publish(event("a1"));
            await(brief.close().toCompletionStage());
            assertThat(probe.completed()).hasSize(round + 1);
        }
    }

    @Test
    void aWorkerInheritsNothingFromTheApplicationsEventLoops() {
        InheritableThreadLocal<String> tenant = new InheritableThreadLocal<>();
        IntStream.range(0, 4).forEach(n -> deploy(ThreadingModel.EVENT_LOOP, () -> tenant.set("acme")));
        CompletableFuture<String> seen = new CompletableFuture<>();
        bus.subscribeAll(event -> seen.complete(tenant.get()));

        bus.publish(event("a1"));

        assertThat(await(seen)).isNull();
    }

    @Test
    void aClosedBusLeavesNoDeploymentBehind() {
        bus.close();

        eventually(() -> assertThat(vertx.deploymentIDs()).isEmpty());
    }

    @Test
    void aVerticleIsNeverBlockedByAFullBufferAndGetsItsRepliesOnItsOwnContext() {
        Subscription mail = bus.subscribeAll(named("mail").buffer(bounded(1)), probe.hold("a1")::handle);
        CompletableFuture<Context> repliedOn = new CompletableFuture<>();

        Context verticle = deploy(ThreadingModel.EVENT_LOOP, () -> {
            events("a1", "a2", "a3").forEach(bus::publish);
            bus.publishAsync(event("a4")).thenRun(() -> repliedOn.complete(Vertx.currentContext()));
        });

        assertThat(mail.stats().accepted()).isEqualTo(3);
        probe.releaseAll();
        assertThat(await(repliedOn)).isSameAs(verticle);
    }

    @Test
    void aBacklogOfAsyncCallsLetsOtherTasksHaveTheEventLoop() {
        CompletableFuture<Integer> handledFirst = new CompletableFuture<>();
        probe.on(
                "a1",
                () -> Vertx.currentContext()
                        .runOnContext(
                                turn -> handledFirst.complete(probe.started().size())));
        bus.subscribeAsync(Placed.class, probe::handleAsync);

        bus.publishAll(series("a", 1, 5_000));

        assertThat(await(handledFirst)).isLessThan(1_000);
    }

    @Test
    void aBorrowedVertxStaysOpen() {
        bus.subscribeAll(probe::handle);
        bus.publish(event("a1"));

        bus.close();

        assertThat(await(vertx.timer(1)
                        .compose(fired -> vertx.executeBlocking(() -> "open"))
                        .toCompletionStage()))
                .isEqualTo("open");
    }

    @Test
    void closingTheVertxFirstDrainsTheBus() {
        Probe async = new Probe().failTimes("a1", 1);
        bus.subscribeAll(probe.hold("a1").failTimes("a2", 1)::handle);
        bus.subscribeAsync(Placed.class, async::handleAsync);
        bus.publishAll(events("a1", "a2"));
        awaitStarted(probe, "a1");

        CompletionStage<Void> closed = vertx.close().toCompletionStage();
        assertPending(closed);
        probe.releaseAll();

        await(closed);
        assertThat(probe.started()).containsExactly("a1", "a2", "a2");
        assertThat(async.completed()).containsExactly("a1", "a2");
        assertThatExceptionOfType(BusClosedException.class).isThrownBy(() -> bus.publish(event("a3")));
        assertThat(await(bus.closeAsync(ofDays(1))).undelivered()).isEmpty();
    }

    @Test
    void aClosedVertxIsRefused() {
        await(vertx.close().toCompletionStage());

        assertThatIllegalStateException()
                .isThrownBy(() -> VertxEventBus.create(vertx))
                .withMessageContaining("closed");
    }

    @Test
    void twoBusesOnOneVertxShareNeitherEventsNorPools() {
        EventBus other = VertxEventBus.create(vertx);
        Probe stuck = new Probe().hold("x0");
        other.subscribeAll(named("mail"), stuck::handle);
        bus.subscribeAll(named("mail"), probe::handle);
        other.publish(event("x0"));
        awaitStarted(stuck, "x0");

        bus.publish(event("a1"));
        awaitCompleted(probe, "a1");
        await(other.closeAsync(Duration.ZERO));
        bus.publish(event("a2"));

        await(bus.whenIdle());
        assertThat(probe.started()).containsExactly("a1", "a2");
    }
}
