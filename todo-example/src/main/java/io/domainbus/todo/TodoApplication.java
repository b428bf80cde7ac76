package io.domainbus.todo;

import io.domainbus.DeadLetterQueue;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.EventPublisher;
import io.domainbus.SubscriptionOptions;
import io.domainbus.console.ConsoleHandler;
import io.domainbus.console.EventBusConsole;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.JdbcSyncStore;
import io.domainbus.jdbc.Outbox;
import io.domainbus.micrometer.EventBusMetrics;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.SyncEngine;
import io.domainbus.sync.SyncFailed;
import io.domainbus.todo.adapter.http.AskTheOrigin;
import io.domainbus.todo.adapter.http.BacklogLimit;
import io.domainbus.todo.adapter.http.ChangeFeedApi;
import io.domainbus.todo.adapter.http.Console;
import io.domainbus.todo.adapter.http.LiveEvents;
import io.domainbus.todo.adapter.http.Metrics;
import io.domainbus.todo.adapter.http.OriginApi;
import io.domainbus.todo.adapter.http.Page;
import io.domainbus.todo.adapter.http.ReadApi;
import io.domainbus.todo.adapter.http.Routes;
import io.domainbus.todo.adapter.http.WebServer;
import io.domainbus.todo.adapter.jdbc.Database;
import io.domainbus.todo.adapter.jdbc.JdbcAuditLog;
import io.domainbus.todo.adapter.jdbc.JdbcChangeFeed;
import io.domainbus.todo.adapter.jdbc.JdbcOutage;
import io.domainbus.todo.adapter.jdbc.JdbcTodos;
import io.domainbus.todo.adapter.jdbc.JdbcView;
import io.domainbus.todo.adapter.mirror.Mirror;
import io.domainbus.todo.adapter.mirror.Strategy;
import io.domainbus.todo.adapter.notification.BreakableNotifier;
import io.domainbus.todo.application.Audit;
import io.domainbus.todo.application.AuditLog;
import io.domainbus.todo.application.NotificationSent;
import io.domainbus.todo.application.Notifications;
import io.domainbus.todo.application.Outage;
import io.domainbus.todo.application.TodoService;
import io.domainbus.todo.domain.TodoEvent;
import io.domainbus.vertx.VertxEventBus;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The composition root: it builds the adapters, hands them to the use cases, and subscribes the handlers. */
final class TodoApplication implements AutoCloseable {
    private static final EventCodec CODEC =
            JacksonEventCodec.of(TodoEvent.class, NotificationSent.class, BatchApplied.class, SyncFailed.class);

    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final List<Routes> routes = new ArrayList<>(List.of(new Page()));
    private final LiveEvents liveEvents = new LiveEvents();
    private final URI address;

    /** Starts, or throws {@link StartupException}. */
    TodoApplication(Options options) {
        InetSocketAddress socket = checkFree(options);
        Database database = openDatabase(options.database());
        closers.push(database::close);
        Vertx vertx = Vertx.vertx();
        closers.push(() -> vertx.close().await());

        try {
            if (options.mirror == null) {
                startOrigin(vertx, database, options.maxBacklog);
            } else {
                startMirror(vertx, database, options.mirror, options.strategy());
            }
            WebServer server = new WebServer(vertx, socket, options.hostNames(), routes);
            closers.push(server::close);
            address = new URI("http", null, options.host, server.port(), null, null, null);
        } catch (Exception e) {
            close();
            throw new StartupException("Cannot start", e);
        }
    }

    URI address() {
        return address;
    }

    /** Stops the parts in reverse: requests, then the relay or the sync, then the bus, which drains. */
    @Override
    public synchronized void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }

    private void startOrigin(Vertx vertx, Database database, long maxBacklog) {
        JdbcStores stores = database.stores();
        EventBus bus = startBus(vertx, stores.deadLetters());
        AuditLog auditLog = new JdbcAuditLog(database);
        JdbcTodos todos = new JdbcTodos(database);
        closers.push(todos::close);
        Outage outage = new JdbcOutage(database);
        outage.set(false);
        ChangeFeedApi feed = new ChangeFeedApi(new JdbcChangeFeed(database));

        // A follow-up that goes through the outbox reaches every origin. Straight on the bus, it would stay in this
        // one.
        EventPublisher followUps = events -> stores.useTransaction(tx -> tx.publishAll(events));

        // The outbox delivers at least once, and each handler has its own answer to a repeat.
        Notifications notifications = new Notifications(new BreakableNotifier(outage::isOn), followUps);
        bus.register(notifications, options -> options.deduplicate(stores.processedEvents()));
        stores.subscribeBatch(bus, TodoEvent.class, SubscriptionOptions.named("statistics"), JdbcView::count);
        bus.register(new Audit(auditLog));
        bus.register(feed);
        Outbox outbox = stores.outbox();
        closers.push(outbox.relayTo(bus)::close);

        routes.add(new BacklogLimit(outbox::size, maxBacklog));
        routes.add(new OriginApi(new TodoService(todos, Clock.systemUTC()), auditLog, outage));
        routes.add(feed);
        routes.add(new ReadApi(
                new JdbcView(database),
                () -> new Origin("origin", outage.isOn(), outbox.size(), feed.tails(), liveEvents.browsers())));
    }

    private void startMirror(Vertx vertx, Database database, URI origin, Strategy strategy) {
        // A mirror rebuilds its view at each start, so its dead letters need not outlive it.
        EventBus bus = startBus(vertx, DeadLetterQueue.inMemory());
        SyncEngine engine = SyncEngine.builder(bus)
                .store(JdbcSyncStore.of(database.stores()))
                .fetchTimeout(Duration.ofSeconds(5))
                .retryDelay(Duration.ofMillis(500), Duration.ofSeconds(5))
                .build();
        closers.push(engine::close);
        Mirror mirror = new Mirror(origin, strategy, engine, bus);

        routes.add(new ReadApi(mirror, mirror::progress));
        routes.add(new AskTheOrigin(origin));
    }

    /** Starts a bus, with all that watches it. */
    private EventBus startBus(Vertx vertx, DeadLetterQueue deadLetters) {
        EventBus bus = VertxEventBus.builder()
                .vertx(vertx)
                .deadLetters(deadLetters)
                .observer(liveEvents)
                .build();
        closers.push(bus::close);
        Metrics metrics = new Metrics(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));
        new EventBusMetrics(bus).bindTo(metrics.registry());
        bus.register(metrics);
        bus.register(liveEvents);
        // Whoever gets past the server's guard may see and change every todo, so the console has nothing more to hide.
        ConsoleHandler console =
                EventBusConsole.builder(bus).guardedByHost().showPayloads().handler();
        closers.push(console::close);
        routes.addAll(List.of(metrics, liveEvents, new Console(console)));
        return bus;
    }

    /** Finds out before anything has started, or any file has been made. */
    private static InetSocketAddress checkFree(Options options) {
        try (ServerSocket probe = new ServerSocket(options.port, 0, InetAddress.getByName(options.host))) {
            return new InetSocketAddress(probe.getInetAddress(), options.port);
        } catch (IOException e) {
            throw new StartupException("Cannot listen on " + options.host + " port " + options.port, e);
        }
    }

    private static Database openDatabase(String location) {
        try {
            return Database.open(location, CODEC);
        } catch (RuntimeException e) {
            // Leaves out the parts of a URL that may hold a password.
            throw new StartupException("Cannot open the database " + location.replaceAll("(?<=//).*@|\\?.*", ""), e);
        }
    }

    /** What the page shows of an origin. */
    record Origin(String role, boolean notificationsBroken, long outboxBacklog, int followers, int browsers) {}
}
