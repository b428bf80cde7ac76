package io.domainbus.todo.application;

import static io.domainbus.testkit.EventBusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.DomainEvent;
import io.domainbus.testkit.EventBusExtension;
import io.domainbus.testkit.TestEventBus;
import io.domainbus.todo.domain.InvalidTransitionException;
import io.domainbus.todo.domain.Todo;
import io.domainbus.todo.domain.TodoEvent.TodoArchived;
import io.domainbus.todo.domain.TodoEvent.TodoCompleted;
import io.domainbus.todo.domain.TodoEvent.TodoCreated;
import io.domainbus.todo.domain.TodoEvent.TodoTitleChanged;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EventBusExtension.class)
class TodoServiceTest {
    private final TestEventBus bus;
    private final InMemoryTodos todos;
    private final TodoService service;
    private final String id;

    TodoServiceTest(TestEventBus bus) {
        this.bus = bus;
        todos = new InMemoryTodos(bus);
        service = new TodoService(todos, bus.clock());
        id = service.create(" Buy milk ").id();
    }

    @Test
    void eachChangePublishesOneEventOfTheNextVersion() {
        service.rename(id, "Buy oat milk");
        service.complete(id);
        service.archive(id);

        assertThat(bus)
                .hasPublishedExactly(
                        TodoCreated.class, TodoTitleChanged.class, TodoCompleted.class, TodoArchived.class);
        assertThat(bus.published()).extracting(DomainEvent::aggregateVersion).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void theSameTitleChangesNothing() {
        assertThat(service.rename(id, "Buy milk").version()).isEqualTo(1);

        assertThat(bus).hasPublishedExactly(TodoCreated.class);
    }

    @Test
    void anArchivedTodoRefusesEveryCommand() {
        service.archive(id);

        assertThatThrownBy(() -> service.rename(id, "Tea")).hasMessage("Cannot rename a todo that is already archived");
        assertThatThrownBy(() -> service.complete(id)).isInstanceOf(InvalidTransitionException.class);
        assertThatThrownBy(() -> service.archive(id)).isInstanceOf(InvalidTransitionException.class);
        assertThat(bus).hasPublishedExactly(TodoCreated.class, TodoArchived.class);
    }

    @Test
    void theLoserOfARaceBuildsOnTheWinnersChange() {
        todos.beforeNextSave(() -> service.rename(id, "Buy tea"));

        assertThat(service.complete(id)).isEqualTo(new Todo(id, "Buy tea", Todo.Status.COMPLETED, 3));
        assertThat(bus).hasPublishedExactly(TodoCreated.class, TodoTitleChanged.class, TodoCompleted.class);
    }

    @Test
    void theLoserOfARaceIsRefusedIfTheWinnersChangeForbidsIt() {
        todos.beforeNextSave(() -> service.archive(id));

        assertThatThrownBy(() -> service.complete(id)).isInstanceOf(InvalidTransitionException.class);
        assertThat(bus).hasPublishedExactly(TodoCreated.class, TodoArchived.class);
    }
}
