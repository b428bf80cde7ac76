package io.domainbus.jdbc;

import static java.util.Objects.requireNonNull;

import io.domainbus.ValueCodec;
import io.domainbus.jdbc.sync.SyncPartition;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.Cursor;
import io.domainbus.sync.SyncState;
import io.domainbus.sync.UpdateKey;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of a sync's checkpoints and unsettled events. It does not depend on how the application maps its values. */
final class SyncJson implements SyncPartition.Json {
    /**
     * A source has "done" and "token", and with a cursor "key" and "id". On the module path, Jackson reaches this only because it
     * is public and in the exported package.
     */
    public record State(
            String strategy, long generation, boolean reloading, Map<String, Map<String, @Nullable Object>> sources) {}

    private final ValueCodec codec;

    SyncJson(ValueCodec codec) {
        this.codec = codec;
    }

    @Override
    public String write(BatchApplied event) {
        return codec.encode(BatchApplied.class, event);
    }

    @Override
    public BatchApplied readEvent(String json) {
        return codec.decode(BatchApplied.class, json);
    }

    @Override
    public String write(SyncState state) {
        Map<String, Map<String, @Nullable Object>> sources = new LinkedHashMap<>();
        state.positions().forEach((name, position) -> sources.put(name, fields(position)));
        return codec.encode(State.class, new State(state.strategy(), state.generation(), state.reloading(), sources));
    }

    @Override
    public SyncState readState(String json) {
        State state = codec.decode(State.class, json);
        Map<String, SyncState.Position> positions = new HashMap<>();
        state.sources().forEach((name, fields) -> positions.put(name, position(fields)));
        return new SyncState(state.strategy(), state.generation(), state.reloading(), positions);
    }

    private static Map<String, @Nullable Object> fields(SyncState.Position position) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("done", position.done());
        fields.put("token", position.token());
        Cursor cursor = position.cursor();
        if (cursor != null) {
            fields.put("key", cursor.updateKey().encode());
            fields.put("id", cursor.id());
        }
        return fields;
    }

    private static SyncState.Position position(Map<String, @Nullable Object> fields) {
        Cursor cursor = fields.get("key") instanceof String key
                ? new Cursor(UpdateKey.decode(key), (String) requireNonNull(fields.get("id")))
                : null;
        return new SyncState.Position(
                cursor, (String) fields.get("token"), (Boolean) requireNonNull(fields.get("done")));
    }
}
