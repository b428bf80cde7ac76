package io.domainbus.todo.application;

import io.domainbus.todo.domain.Title;
import io.domainbus.todo.domain.Todo;
import io.domainbus.todo.domain.Todo.Change;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** The use cases. Each loads a todo, changes it, saves it and publishes its events. */
public final class TodoService {
    private final TodoRepository todos;
    private final Clock clock;

    public TodoService(TodoRepository todos, Clock clock) {
        this.todos = todos;
        this.clock = clock;
    }

    public Todo create(String title) {
        return commit(() -> Todo.create(newId(), new Title(title), clock));
    }

    public Todo rename(String id, String title) {
        return commit(() -> get(id).rename(new Title(title), clock));
    }

    public Todo complete(String id) {
        return commit(() -> get(id).complete(clock));
    }

    public Todo archive(String id) {
        return commit(() -> get(id).archive(clock));
    }

    public Settings renameList(String title) {
        Settings settings = new Settings(new Title(title).text());
        todos.save(settings);
        return settings;
    }

    public Todo get(String id) {
        return todos.find(id).orElseThrow(() -> new UnknownTodoException(id));
    }

    /** Of two commands that race for a version, one is saved. The other starts again from what the winner left. */
    private Todo commit(Supplier<Change> command) {
        while (true) {
            Change change = command.get();
            if (change.events().isEmpty() || todos.save(change.todo(), events -> events.publishAll(change.events()))) {
                return change.todo();
            }
        }
    }

    /** Ids sort by age, and their prefix keeps them apart from those of other kinds of aggregate. */
    private String newId() {
        long micros = ChronoUnit.MICROS.between(Instant.EPOCH, clock.instant());
        return "todo-%014x%06x".formatted(micros, ThreadLocalRandom.current().nextInt(1 << 24));
    }
}
