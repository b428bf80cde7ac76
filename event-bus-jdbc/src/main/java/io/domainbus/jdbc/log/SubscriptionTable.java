package io.domainbus.jdbc.log;

import io.domainbus.EventBusException;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import io.domainbus.spi.Progress;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The subscriptions' rows. A holder's writes name its tenure, so one that has been replaced changes nothing. */
public final class SubscriptionTable {
    private static final int ROWS_PER_SAVE = 50;
    private static final int MARKS_PER_DELETE = 5_000;

    private static final String IS_PRESENT = """
            EXISTS (SELECT 1 FROM {prefix}declarations AS d JOIN {prefix}instances AS i ON i.id = d.instance
                    WHERE d.name_key = {prefix}subscriptions.name_key AND i.expires_at > {now})""";

    /** Names the tenure that was seen, and the instance that asks. */
    private static final String IS_FREE = """
            tenure = ? AND NOT EXISTS (
                SELECT 1 FROM {prefix}instances AS i WHERE i.id = holder AND i.id <> ? AND i.expires_at > {now})""";

    private static final String SELECT = "SELECT {prefix}subscriptions.*, CASE WHEN " + IS_PRESENT
            + " THEN 1 ELSE 0 END AS present FROM {prefix}subscriptions";

    /** Progress to save, unless the row has another tenure or has lost a save that was confirmed. */
    public record Save(long tenure, long confirmed, Progress progress) {}

    private final Database database;

    public SubscriptionTable(Database database) {
        this.database = database;
    }

    public List<SubscriptionRow> all() {
        return database.read(sql -> sql.list(SELECT + " ORDER BY name_key", SubscriptionRow::read));
    }

    public Optional<SubscriptionRow> find(String name) {
        return database.read(
                sql -> sql.one(SELECT + " WHERE name_key = ?", SubscriptionRow::read, StoredText.key(name)));
    }

    /** Returns the furthest position that any subscription has read. */
    public long furthest() {
        return database.read(sql -> sql.number("SELECT max(position) FROM {prefix}subscriptions"));
    }

    /** Starts a name after a position, or as near to it as the log reaches. Another instance may do the same meanwhile. */
    public void create(String name, long after) {
        try {
            database.write(sql -> sql.update(
                    """
                    INSERT INTO {prefix}subscriptions
                        (name_key, name, position, unfinished, missed, tenure, saves, seen_at, absent_millis)
                    SELECT ?, ?, CASE WHEN ? > position THEN position WHEN ? < trimmed THEN trimmed ELSE ? END, '', 0, ?, 0, {now}, 0
                    FROM {prefix}head WHERE NOT EXISTS (SELECT 1 FROM {prefix}subscriptions WHERE name_key = ?)
                    """, StoredText.key(name), name, after, after, after, newTenure(), StoredText.key(name)));
        } catch (EventBusException failure) {
            if (find(name).isEmpty()) {
                throw failure;
            }
        }
    }

    /** Makes an instance the holder if nobody else is, and returns the row as it is then. */
    public Optional<SubscriptionRow> acquire(SubscriptionRow seen, String instance, boolean keepFormerName) {
        long tenure = newTenure();
        database.write(sql -> sql.update(
                "UPDATE {prefix}subscriptions SET holder = ?, heir = NULL, tenure = ?, saves = 0, former_name = ?,"
                        + " seen_at = {now}, absent_millis = 0 WHERE " + IS_FREE + " {awaitFenced}",
                instance,
                tenure,
                keepFormerName ? seen.formerName() : null,
                seen.tenure(),
                instance));
        return find(seen.name()).filter(row -> row.tenure() == tenure);
    }

    /** Returns what keeps a holder's other writes within its tenure. */
    public Fence fence(String nameKey, long tenure, Supplier<Log.Anchor> anchor) {
        return new Fence(database, nameKey, tenure, anchor);
    }

    /** Returns whether all were saved. None is if the anchor does not hold. */
    public boolean save(List<Save> saves, long number, Log.Anchor anchor) {
        int saved = 0;
        for (List<Save> some : Sql.chunks(saves, ROWS_PER_SAVE)) {
            List<Object> values = new ArrayList<>(List.of(number));
            some.forEach(save -> Collections.addAll(values, save.tenure, save.progress.read()));
            some.forEach(save -> Collections.addAll(values, save.tenure, save.progress.marksAsText()));
            some.forEach(save -> Collections.addAll(values, save.tenure, save.confirmed));
            values.addAll(anchor.values());
            String byTenure = "CASE tenure " + Sql.repeat("WHEN ? THEN ?", " ", some.size()) + " END";
            String update = """
                    UPDATE {prefix}subscriptions SET saves = ?, position = %s, unfinished = %1$s
                    WHERE saves >= %1$s AND EXISTS (SELECT 1 FROM {prefix}head WHERE %s)
                    """.formatted(byTenure, Log.ANCHOR_HOLDS);
            saved += database.write(sql -> sql.update(update, values.toArray()));
        }
        return saved == saves.size();
    }

    public void release(long tenure, @Nullable String heir) {
        database.write(sql -> {
            sql.update(
                    "UPDATE {prefix}subscriptions SET holder = NULL, heir = ?, tenure = ?, seen_at = {now} WHERE tenure = ?",
                    heir,
                    newTenure(),
                    tenure);
            return announce(sql);
        });
    }

    public void addMissed(String name, long events) {
        database.write(sql -> sql.update(
                "UPDATE {prefix}subscriptions SET missed = missed + ? WHERE name_key = ?",
                events,
                StoredText.key(name)));
    }

    /** Gives a row that nobody holds another name, with its letters. */
    public void rename(SubscriptionRow seen, String name, String instance) {
        database.atomically(sql -> {
            int renamed = sql.update(
                    "UPDATE {prefix}subscriptions SET name_key = ?, name = ?, former_name = ?, holder = NULL, heir = NULL,"
                            + " tenure = ? WHERE " + IS_FREE,
                    StoredText.key(name),
                    name,
                    seen.name(),
                    newTenure(),
                    seen.tenure(),
                    instance);
            if (renamed == 1 && name.equals(seen.formerName())) {
                copyMarks(sql, seen, name);
            }
            return renamed == 1 ? moveLetters(sql, seen.name(), name) : 0;
        });
    }

    /** Code that is rolled back to does not know the newer name, so it gets the marks of the events that may come again. */
    private static void copyMarks(Sql sql, SubscriptionRow from, String to) throws SQLException {
        String copy = """
                INSERT INTO {prefix}processed (subscription_key, event_id, processed_at)
                SELECT {textParameter}, mark.event_id, mark.processed_at FROM (
                    SELECT event_id FROM {prefix}log WHERE position > ?
                    UNION SELECT event_id FROM {prefix}dead_letters WHERE subscription_key = ?) AS unfinished
                JOIN {prefix}processed AS mark ON mark.subscription_key = ? AND mark.event_id = unfinished.event_id
                WHERE NOT EXISTS (
                    SELECT 1 FROM {prefix}processed AS own WHERE own.subscription_key = ? AND own.event_id = mark.event_id)
                """;
        sql.limitSilence(Database.PATIENT);
        sql.update(copy, StoredText.key(to), from.progress().settled(), from.key(), from.key(), StoredText.key(to));
    }

    /** Moves the letters of a name that has no row. Those of one that has move when it is renamed. */
    public void inheritLetters(String formerName, String name) {
        if (find(formerName).isEmpty()) {
            database.write(sql -> moveLetters(sql, formerName, name));
        }
    }

    private static int moveLetters(Sql sql, String from, String to) throws SQLException {
        sql.limitSilence(Database.PATIENT);
        return sql.update("""
                UPDATE {prefix}dead_letters SET subscription = ?, subscription_key = ?
                WHERE subscription_key = ? AND NOT EXISTS (
                    SELECT 1 FROM {prefix}dead_letters AS own
                    WHERE own.subscription_key = ? AND own.event_id = {prefix}dead_letters.event_id)
                """, to, StoredText.key(to), StoredText.key(from), StoredText.key(to));
    }

    /** Removes a name that no live instance declares, and returns how many letters went with it. */
    public OptionalLong retire(String name) {
        String key = StoredText.key(name);
        return database.atomically(sql -> {
            sql.limitSilence(Database.PATIENT);
            return sql.update("DELETE FROM {prefix}subscriptions WHERE name_key = ? AND NOT " + IS_PRESENT, key) == 1
                    ? OptionalLong.of(sql.update("DELETE FROM {prefix}dead_letters WHERE subscription_key = ?", key))
                    : OptionalLong.empty();
        });
    }

    /** Asks the subscription's next holder to go back to a position, and its present one to make way. */
    public void askForReplay(String name, long after) {
        database.write(sql -> {
            sql.update(
                    "UPDATE {prefix}subscriptions SET replay_after = ? WHERE name_key = ? AND coalesce(replay_after, ?) >= ?",
                    after,
                    StoredText.key(name),
                    after,
                    after);
            return announce(sql);
        });
    }

    /** Removes the marks of one range of events, under each name. Returns the range's end. */
    public long forgetMarks(List<String> names, long after) {
        long end = after + MARKS_PER_DELETE;
        for (String name : names) {
            database.write(sql -> sql.update("{forgetMarks}", after, end, StoredText.key(name)));
        }
        return end;
    }

    /** Goes back, unless a longer replay has been asked for since the row was read. */
    public void beginReplay(SubscriptionRow held) {
        database.write(sql -> sql.update(
                "UPDATE {prefix}subscriptions SET position = ?, unfinished = '', replay_after = NULL WHERE tenure = ? AND replay_after = ?",
                held.ahead().read(),
                held.tenure(),
                held.replayAfter()));
    }

    /** Counts an interval towards each absence, unless another instance has. Returns whether this one did. */
    public boolean countAbsence(Duration interval) {
        long millis = interval.toMillis();
        return database.write(sql -> {
            if (sql.update("UPDATE {prefix}head SET tended_at = {now} WHERE abs({now} - tended_at) >= ?", millis)
                    == 0) {
                return false;
            }
            sql.update("""
                    UPDATE {prefix}subscriptions SET seen_at = CASE WHEN %s THEN {now} ELSE seen_at END,
                        absent_millis = CASE WHEN %1$s THEN 0 ELSE absent_millis + ? END
                    """.formatted(IS_PRESENT), millis);
            return true;
        });
    }

    private static int announce(Sql sql) throws SQLException {
        return sql.update("UPDATE {prefix}head SET released = ?", newTenure());
    }

    /** Random, so that a database which has gone back never hands out the same number again. */
    private static long newTenure() {
        return ThreadLocalRandom.current().nextLong();
    }
}
