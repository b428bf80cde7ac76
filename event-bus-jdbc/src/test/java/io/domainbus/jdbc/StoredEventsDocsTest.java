package io.domainbus.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jackson3.Jackson3EventCodec;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.SyncFailed;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/stored-events.md. */
@OnlyOn(Dialect.SQLITE)
class StoredEventsDocsTest {
    @EventName("todo.created")
    record TodoCreated(EventMetadata metadata, String title) implements DomainEvent {}

    @EventName("todo.created")
    record TodoWritten(
            EventMetadata metadata, @JsonAlias("title") String text) implements DomainEvent {}

    @EventName(value = "todo.added", formerly = "todo.created")
    record TodoAdded(EventMetadata metadata, String text) implements DomainEvent {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Card.class, name = "card"),
        @JsonSubTypes.Type(value = Cash.class, name = "cash")
    })
    sealed interface Payment {}

    record Card(String last4) implements Payment {}

    record Cash() implements Payment {}

    @EventName("order.paid")
    record Paid(EventMetadata metadata, List<Payment> payments) implements DomainEvent {}

    private final EncodedEvent old =
            JacksonEventCodec.of(TodoCreated.class).encode(new TodoCreated(EventMetadata.of("todo-1", 1), "Buy milk"));

    @Test
    void storing() {
        EventCodec codec = JacksonEventCodec.of(TodoCreated.class);

        EncodedEvent stored = codec.encode(new TodoCreated(EventMetadata.of("todo-1", 1), "Buy milk"));
        DomainEvent again = codec.decode(stored);

        assertThat(stored.data()).asString(UTF_8).isEqualTo("{\"title\":\"Buy milk\"}");
        assertThat(again).isEqualTo(new TodoCreated(stored.metadata(), "Buy milk"));
    }

    @Test
    void bothCodecsKnowTheEventsOfASync() {
        for (Class<?> type : List.of(BatchApplied.class, SyncFailed.class)) {
            String name = type.getAnnotation(EventName.class).value();
            assertThat(List.of(JacksonEventCodec.of(), Jackson3EventCodec.of())).allMatch(codec -> codec.knows(name));
        }
    }

    @Test
    void typeNames() {
        Paid paid = new Paid(old.metadata(), List.of(new Card("1111"), new Cash()));

        assertThat(Jackson3EventCodec.of(Paid.class)
                        .decode(JacksonEventCodec.of(Paid.class).encode(paid)))
                .isEqualTo(paid);
    }

    @Test
    void anAlias() {
        assertThat(JacksonEventCodec.of(TodoWritten.class).decode(old))
                .isEqualTo(new TodoWritten(old.metadata(), "Buy milk"));
    }

    @Test
    void anUpcaster() {
        EventCodec codec = JacksonEventCodec.of(TodoAdded.class)
                .withUpcaster("todo.created", json -> json.set("text", json.remove("title")));

        assertThat(codec.decode(old)).isEqualTo(new TodoAdded(old.metadata(), "Buy milk"));
    }
}
