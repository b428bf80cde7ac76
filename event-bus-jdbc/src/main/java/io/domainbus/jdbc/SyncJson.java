package io.domainbus.jdbc;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.domainbus.jackson.StoredJson;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.Cursor;
import io.domainbus.sync.SyncState;
import io.domainbus.sync.UpdateKey;
import java.util.HashMap;
import java.util.Map;

/** The JSON in the sync's tables. */
final class SyncJson {
    static final ObjectMapper MAPPER = StoredJson.builder().build();
    static final Values<BatchApplied> EVENTS = new Values<>(MAPPER, BatchApplied.class);

    private static final Values<JsonNode> TREES = new Values<>(MAPPER, JsonNode.class);

    private SyncJson() {}

    static String write(SyncState state) {
        ObjectNode json = MAPPER.createObjectNode()
                .put("strategy", state.strategy())
                .put("generation", state.generation())
                .put("reloading", state.reloading());
        ObjectNode sources = json.putObject("sources");
        state.positions().forEach((name, position) -> {
            ObjectNode source =
                    sources.putObject(name).put("done", position.done()).put("token", position.token());
            Cursor cursor = position.cursor();
            if (cursor != null) {
                source.put("key", cursor.updateKey().encode()).put("id", cursor.id());
            }
        });
        return TREES.write(json);
    }

    static SyncState readState(String text) {
        JsonNode json = TREES.read(text);
        Map<String, SyncState.Position> positions = new HashMap<>();
        json.required("sources")
                .properties()
                .forEach(source -> positions.put(source.getKey(), position(source.getValue())));
        return new SyncState(
                json.required("strategy").textValue(),
                json.required("generation").longValue(),
                json.required("reloading").booleanValue(),
                positions);
    }

    private static SyncState.Position position(JsonNode json) {
        Cursor cursor = json.has("key")
                ? new Cursor(
                        UpdateKey.decode(json.required("key").textValue()),
                        json.required("id").textValue())
                : null;
        return new SyncState.Position(
                cursor, json.path("token").textValue(), json.required("done").booleanValue());
    }

    /** Maps the values of one type. */
    static final class Values<T> {
        private final Class<T> type;
        private final ObjectWriter writer;
        private final ObjectReader reader;
        private volatile boolean readsBack;

        Values(ObjectMapper mapper, Class<T> type) {
            this.type = type;
            this.writer = mapper.writerFor(type);
            this.reader = mapper.readerFor(type);
        }

        /** Reads the first value back, so that a type which can only be written fails before any row is stored. */
        String write(T value) {
            try {
                String json = writer.writeValueAsString(value);
                if (!readsBack) {
                    read(json);
                    readsBack = true;
                }
                return json;
            } catch (JsonProcessingException failure) {
                throw new StoreException("Cannot write a " + type.getName() + " as JSON", failure);
            }
        }

        T read(String json) {
            try {
                return reader.readValue(json);
            } catch (JsonProcessingException failure) {
                throw new StoreException("Cannot read a " + type.getName() + " from its JSON", failure);
            }
        }
    }
}
