package io.domainbus.jdbc.log;

import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** The running relays, and what each has declared of its subscriptions. */
public final class Instances {
    /**
     * One instance's version of a subscription.
     *
     * @param key the key of the subscription's name
     * @param takes the event names that it receives
     * @param knows all the event names that the instance can decode
     */
    public record Declaration(
            String instance, String key, Set<String> formerly, Set<String> takes, Set<String> knows) {}

    /** An instance that has lost its lease without closing may only be out of touch. Its events are kept for it so long. */
    public static final Duration AWAITED = Duration.ofSeconds(30);

    private final Database database;

    public Instances(Database database) {
        this.database = database;
    }

    /** Extends an instance's lease. Returns false if it had no row, and so may have lost its declarations. */
    public boolean renew(String id, Duration lease, Set<String> knows) {
        return database.write(sql -> {
            if (sql.update("UPDATE {prefix}instances SET expires_at = {now} + ? WHERE id = ?", lease.toMillis(), id)
                    == 1) {
                return true;
            }
            sql.update(
                    "INSERT INTO {prefix}instances (id, expires_at, knows) VALUES (?, {now} + ?, ?)",
                    id,
                    lease.toMillis(),
                    StoredHeaders.writeNames(knows));
            return false;
        });
    }

    public void remove(String id) {
        database.write(sql -> sql.update("DELETE FROM {prefix}instances WHERE id = ?", id));
    }

    /** Forgets the instances that have long been gone. */
    public void sweep() {
        database.write(sql -> {
            sql.update("DELETE FROM {prefix}instances WHERE expires_at < {now} - ?", Database.PATIENT.toMillis());
            return sql.update(
                    "DELETE FROM {prefix}declarations WHERE instance NOT IN (SELECT id FROM {prefix}instances)");
        });
    }

    /** Returns each instance, and whether its lease is running. */
    public Map<String, Boolean> leases() {
        return remainingMillis().entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, lease -> lease.getValue() > 0));
    }

    /** Returns what is left of each instance's lease, which is negative once that has run out. */
    public Map<String, Long> remainingMillis() {
        return database
                .read(sql -> sql.list(
                        "SELECT id, expires_at - {now} AS remaining FROM {prefix}instances",
                        row -> Map.entry(Sql.text(row, "id"), row.getLong("remaining"))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Makes a declaration that is not there yet. Call {@link #announce} afterwards. */
    public void declare(Declaration declaration) {
        withdraw(declaration);
        database.write(sql -> sql.update(
                "INSERT INTO {prefix}declarations (instance, name_key, formerly, takes) VALUES (?, ?, ?, ?)",
                declaration.instance,
                declaration.key,
                StoredHeaders.writeNames(declaration.formerly),
                StoredHeaders.writeNames(declaration.takes)));
    }

    public void withdraw(Declaration declaration) {
        database.write(sql -> sql.update(
                "DELETE FROM {prefix}declarations WHERE instance = ? AND name_key = ?",
                declaration.instance,
                declaration.key));
    }

    /** Has every instance read the declarations again, before it passes over another event. */
    public void announce() {
        database.write(sql -> sql.update(
                "UPDATE {prefix}head SET declared = ?",
                ThreadLocalRandom.current().nextLong()));
    }

    public List<Declaration> declarations() {
        return declarations("");
    }

    /** Returns the versions of one subscription on instances that are live or {@link #AWAITED}. */
    public List<Declaration> liveDeclarationsOf(String name) {
        return declarations(" WHERE name_key = ? AND expires_at > {now} - ?", StoredText.key(name), AWAITED.toMillis());
    }

    private List<Declaration> declarations(String condition, Object... values) {
        Map<String, Set<String>> parsed = new HashMap<>(); // most lists come many times
        return database.read(sql -> sql.list(
                "SELECT * FROM {prefix}declarations JOIN {prefix}instances ON id = instance" + condition,
                row -> new Declaration(
                        Sql.text(row, "instance"),
                        Sql.text(row, "name_key"),
                        StoredHeaders.readNames(Sql.text(row, "formerly")),
                        parsed.computeIfAbsent(Sql.text(row, "takes"), StoredHeaders::readNames),
                        parsed.computeIfAbsent(Sql.text(row, "knows"), StoredHeaders::readNames)),
                values));
    }
}
