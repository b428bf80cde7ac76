package io.domainbus.todo.application;

import static io.domainbus.testkit.EventBusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.domainbus.EventMetadata;
import io.domainbus.Registration;
import io.domainbus.Subscription;
import io.domainbus.testkit.EventBusExtension;
import io.domainbus.testkit.TestEventBus;
import io.domainbus.todo.domain.TodoEvent;
import io.domainbus.todo.domain.TodoEvent.TodoArchived;
import io.domainbus.todo.domain.TodoEvent.TodoCompleted;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EventBusExtension.class)
class HandlersTest {
    private final List<String> sent = new ArrayList<>();
    private final TestEventBus bus;
    private final TodoService service;
    private final Subscription notifications;

    HandlersTest(TestEventBus bus) {
        this.bus = bus;
        service = new TodoService(new InMemoryTodos(bus), bus.clock());
        notifications = bus.register(new Notifications(sent::add, bus));
    }

    @Test
    void aNotificationNamesItsCauseAndSharesItsCorrelation() {
        service.complete(service.create("Buy milk").id());

        EventMetadata cause = bus.published(TodoCompleted.class).get(0).metadata();
        assertThat(sent).containsExactly("Completed: Buy milk");
        assertThat(bus.published(NotificationSent.class))
                .extracting(
                        event -> event.metadata().causationId(),
                        event -> event.metadata().correlationId())
                .containsExactly(tuple(cause.eventId().toString(), cause.correlationId()));
    }

    @Test
    void anOutageDelaysNotificationsAndKeepsTheirOrder() {
        String id = service.create("Buy milk").id();
        Registration outage = bus.fail("notifications");
        service.complete(id);
        service.archive(id);

        bus.advance(Duration.ofSeconds(4));
        assertThat(bus).hasDeadLettersExactly("notifications", TodoCompleted.class, TodoArchived.class);

        outage.close();
        notifications.redrive(id);
        assertThat(sent).containsExactly("Completed: Buy milk", "Archived: Buy milk");
        assertThat(bus).hasNoDeadLetters();
    }

    @Test
    void aShortOutageHealsByRetry() {
        bus.failNext("notifications", 3);
        service.complete(service.create("Buy milk").id());
        assertThat(sent).isEmpty();

        bus.advance(Duration.ofMillis(3_500));

        assertThat(sent).containsExactly("Completed: Buy milk");
    }

    @Test
    void theAuditRecordsEachEventAtItsTime() {
        ListedAuditLog log = new ListedAuditLog(new HashMap<>());
        bus.register(new Audit(log));
        Instant start = bus.clock().instant();

        String id = service.create("Buy milk").id();
        bus.advance(Duration.ofHours(1));
        service.rename(id, "Buy tea");

        assertThat(log.entriesOf(id))
                .extracting(
                        AuditLog.Entry::type,
                        AuditLog.Entry::version,
                        AuditLog.Entry::title,
                        AuditLog.Entry::occurredAt)
                .containsExactly(
                        tuple("TodoCreated", 1L, "Buy milk", start),
                        tuple("TodoTitleChanged", 2L, "Buy tea", start.plusSeconds(3_600)));
    }

    @Test
    void aRenameCountsInNoStatistic() {
        List<Statistics> added = new ArrayList<>();
        bus.subscribe(TodoEvent.class, event -> added.add(Statistics.of(List.of(event))));

        String id = service.create("Buy milk").id();
        service.rename(id, "Buy tea");
        service.complete(id);
        service.archive(id);

        assertThat(added)
                .containsExactly(
                        new Statistics(1, 0, 0), Statistics.NONE, new Statistics(0, 1, 0), new Statistics(0, 0, 1));
    }

    private record ListedAuditLog(Map<String, List<Entry>> entries) implements AuditLog {
        @Override
        public void append(List<Map.Entry<String, Entry>> added) {
            added.forEach(each -> entries.computeIfAbsent(each.getKey(), id -> new ArrayList<>())
                    .add(each.getValue()));
        }

        @Override
        public List<Entry> entriesOf(String todoId) {
            return entries.get(todoId);
        }
    }
}
