package io.domainbus.todo.adapter.mirror;

import io.domainbus.EventBus;
import io.domainbus.support.Failures;
import io.domainbus.sync.Schedule;
import io.domainbus.sync.SourceStatus;
import io.domainbus.sync.SyncEngine;
import io.domainbus.sync.SyncStatus;
import io.domainbus.sync.SyncedCollection;
import io.domainbus.sync.SyncedItem;
import io.domainbus.todo.application.Settings;
import io.domainbus.todo.application.Statistics;
import io.domainbus.todo.application.TodoView;
import io.domainbus.todo.domain.Todo;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The origin's todos as a synced collection, with its settings and statistics as single items beside it. */
public final class Mirror implements TodoView {
    private static final String TODOS = "todos";

    private final URI origin;
    private final Strategy strategy;
    private final SyncedCollection<Todo> todos;
    private final SyncedItem<Settings> settings;
    private final SyncedItem<Statistics> statistics;
    private final SortedTodos view;

    /** Starts to sync in the background, from where the store's checkpoints left off. */
    public Mirror(URI origin, Strategy strategy, SyncEngine engine, EventBus bus) {
        this.origin = origin;
        this.strategy = strategy;
        OriginClient client = new OriginClient(origin);
        Schedule often = Schedule.every(Duration.ofSeconds(1));
        todos = engine.collection(TODOS, Todo.class)
                .strategy(strategy.reading(client))
                .start();
        settings = engine.singleItem("settings", Settings.class)
                .source(source -> source.poll(client::settings, often))
                .start();
        statistics = engine.singleItem("statistics", Statistics.class)
                .source(source -> source.poll(client::statistics, often))
                .start();

        view = new SortedTodos(TODOS, todos);
        bus.register(view); // before the load, so that no batch falls between the two
        view.load();
    }

    @Override
    public List<Todo> last(int limit, Set<Todo.Status> statuses) {
        return view.last(limit, statuses);
    }

    @Override
    public Statistics statistics() {
        return statistics.get().orElse(Statistics.NONE);
    }

    @Override
    public Settings settings() {
        return settings.get().orElse(new Settings("Todos"));
    }

    public Progress progress() {
        SyncStatus status = todos.status();
        List<Source> sources = status.sources().stream().map(Source::of).toList();
        // The items are polled, so they are the first to notice an origin that has gone silent.
        List<SourceStatus> all = Stream.of(status, settings.status(), statistics.status())
                .flatMap(each -> each.sources().stream())
                .toList();
        boolean failing = all.stream().anyMatch(source -> source.lastError().isPresent());
        Instant lastHeard = all.stream()
                .flatMap(source -> source.lastHeard().stream())
                .max(Comparator.naturalOrder())
                .orElse(null);
        String state = failing ? "retrying" : status.caughtUp() ? "caught up" : "catching up";
        int size = view.size();
        // The statistics trail the todos a little.
        return new Progress(
                "mirror",
                origin,
                strategy.toString(),
                state,
                lastHeard,
                size,
                Math.max(size, statistics().created()),
                sources);
    }

    /** How far the mirror has come. */
    public record Progress(
            String role,
            URI origin,
            String strategy,
            String state,
            @Nullable Instant lastHeard,
            long todos,
            long originTodos,
            List<Source> sources) {}

    /** One of the strategy's readers, such as its backfill or its tail. */
    public record Source(
            String name,
            String state,
            long applied,
            @Nullable String error) {
        static Source of(SourceStatus status) {
            String state = status.state().name().toLowerCase(Locale.ROOT).replace('_', ' ');
            return new Source(
                    status.name(),
                    state,
                    status.entitiesApplied(),
                    status.lastError().map(Failures::summary).orElse(null));
        }
    }
}
