package io.domainbus.manual.sync;

import static io.domainbus.manual.sync.EtcdServer.decode;
import static io.domainbus.manual.sync.EtcdServer.encode;
import static io.domainbus.manual.sync.EtcdServer.messages;

import com.fasterxml.jackson.databind.JsonNode;
import io.domainbus.sync.CursorExpiredException;
import io.domainbus.sync.Entity;
import io.domainbus.sync.LiveLoop;
import io.domainbus.sync.SyncPage;
import io.domainbus.sync.SyncStrategy;
import io.domainbus.sync.SyncedCollection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Mirrors etcd, which is killed, compacted and restored from a snapshot on the way. */
@EnabledIfEnvironmentVariable(named = "DOMAINBUS_ETCD_BIN", matches = ".+")
class EtcdMirrorTest extends MirrorScenario {
    @AutoClose
    private EtcdServer etcd;

    @Override
    Mirror startMirror(DataSource localDatabase) {
        return durable(localDatabase, engine -> {
            SyncedCollection<Todo> todos = engine.collection("todos", Todo.class)
                    .strategy(SyncStrategy.listThenWatch(this::list, this::watch))
                    .reconcileEvery(reconcilePeriod)
                    .start();
            return todos;
        });
    }

    SyncPage<Todo> list(String afterKey) throws Exception {
        JsonNode answer = etcd.range(afterKey, 100);
        List<Entity<Todo>> rows = new ArrayList<>();
        answer.path("kvs").forEach(pair -> rows.add(entity(pair, false)));
        String next =
                answer.path("more").asBoolean() ? rows.get(rows.size() - 1).id() : null;
        return SyncPage.of(rows, next).at(answer.at("/header/revision").asText());
    }

    void watch(String revision, LiveLoop.Sink<Todo> sink) throws Exception {
        long after = Long.parseLong(revision);
        for (JsonNode message : messages(sink.closeAtEnd(etcd.watch(after + 1)))) {
            if (message.has("compact_revision")
                    || message.at("/header/revision").asLong() < after) {
                throw new CursorExpiredException("etcd was compacted, or restored from a backup");
            }
            List<Entity<Todo>> changes = new ArrayList<>();
            for (JsonNode event : message.path("events")) {
                changes.add(entity(event.get("kv"), event.path("type").asText().equals("DELETE")));
                revision = event.at("/kv/mod_revision").asText();
            }
            sink.accept(SyncPage.of(changes, revision));
        }
    }

    static Entity<Todo> entity(JsonNode pair, boolean deleted) {
        String id = decode(pair.get("key"));
        return deleted ? Entity.tombstone(id) : Entity.of(id, new Todo(decode(pair.path("value"))));
    }

    @BeforeEach
    void startEtcd() throws Exception {
        etcd = new EtcdServer(folder);
    }

    @Override
    void put(String id, String title) throws Exception {
        etcd.call("kv/put", Map.of("key", encode(id), "value", encode(title)));
    }

    @Override
    void delete(String id) throws Exception {
        etcd.call("kv/deleterange", Map.of("key", encode(id)));
    }

    @Override
    Map<String, Todo> truth() throws Exception {
        Map<String, Todo> todos = new HashMap<>();
        etcd.range(null, 0)
                .path("kvs")
                .forEach(pair -> todos.put(decode(pair.get("key")), new Todo(decode(pair.get("value")))));
        return todos;
    }

    @Override
    boolean follows(Map<String, Todo> mirrored, Map<String, Todo> truth) {
        return mirrored.equals(truth);
    }

    @Override
    void restartBackend() throws Exception {
        etcd.restart();
    }

    @Override
    void duringLongDowntime() throws Exception {
        etcd.call(
                "kv/compaction",
                Map.of("revision", etcd.range(null, 1).at("/header/revision").asLong()));
    }

    @Override
    void backUp() throws Exception {
        etcd.backUp();
    }

    @Override
    void restore() throws Exception {
        etcd.restore();
    }
}
