package io.domainbus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventMetadata;
import io.domainbus.jackson.JacksonValueCodec;
import io.domainbus.jackson3.Jackson3ValueCodec;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.Cursor;
import io.domainbus.sync.SyncState;
import io.domainbus.sync.UpdateKey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The texts are what release 0.1.0 wrote. Both Jacksons read them, and write the same. */
@OnlyOn(Dialect.SQLITE)
class SyncJsonTest {
    static List<SyncJson> bindings() {
        return List.of(new SyncJson(JacksonValueCodec.standard()), new SyncJson(Jackson3ValueCodec.standard()));
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void checkpoints(SyncJson json) {
        Cursor cursor = new Cursor(UpdateKey.of(7), "p1");
        Map<String, SyncState> states = Map.of(
                """
                {"strategy":"oldToNew","generation":2,"reloading":true,\
                "sources":{"tail":{"done":true,"token":null,"key":"L7","id":"p1"}}}""",
                new SyncState("oldToNew", 2, true, Map.of("tail", new SyncState.Position(cursor, null, true))),
                """
                {"strategy":"custom","generation":1,"reloading":false,"sources":{"custom":{"done":false,"token":"12"}}}""",
                new SyncState("custom", 1, false, Map.of("custom", new SyncState.Position(null, "12", false))));

        states.forEach((text, state) -> {
            assertThat(json.readState(text)).isEqualTo(state);
            assertThat(json.write(state)).isEqualTo(text);
        });
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void unsettledEvents(SyncJson json) {
        String text = """
                {"metadata":{"eventId":"00000000-0000-0007-0000-000000000001","aggregateId":"todos","aggregateVersion":3,\
                "occurredAt":"1970-01-01T00:00:00Z","correlationId":"c","causationId":null,"triggeredBy":null},\
                "collection":"todos","partition":null,"upserted":["p1"],"deleted":[]}""";
        EventMetadata metadata = new EventMetadata(new UUID(7, 1), "todos", 3, Instant.EPOCH, "c", null, null);
        BatchApplied event = new BatchApplied(metadata, "todos", null, List.of("p1"), List.of());

        assertThat(json.readEvent(text)).isEqualTo(event);
        assertThat(json.write(event)).isEqualTo(text);
    }
}
