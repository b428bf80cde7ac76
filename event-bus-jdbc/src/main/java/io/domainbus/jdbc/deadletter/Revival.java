package io.domainbus.jdbc.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.UndecodableEvent;
import io.domainbus.UndecodableEventException;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import io.domainbus.support.Text;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes due those of a subscription's letters that nothing is waiting for any more. For the {@link Watch}'s thread. */
final class Revival {
    private static final Logger log = LoggerFactory.getLogger(JdbcDeadLetterQueue.class);
    private static final int PAGE = 1_000;

    /** These are read whole, and each may have a megabyte. */
    private static final int SMALL_PAGE = 16;

    private static final int REST_PER_WORK = 50;
    private static final long LONGEST_REST = TimeUnit.SECONDS.toNanos(10);

    private final Database database;
    private final LetterRows rows;
    private final String name;
    private final String key;

    /** How far this pass over the undecodable letters has come. Passes repeat, since older code may fail at any letter. */
    private long tried;

    private long passStart = System.nanoTime();

    Revival(Database database, LetterRows rows, String name) {
        this.database = database;
        this.rows = rows;
        this.name = name;
        key = StoredText.key(name);
    }

    /** How long to rest after work that began then. It has a limit, since the work may only have waited for the database. */
    static long restAfter(long start) {
        return Math.min(LONGEST_REST, REST_PER_WORK * (System.nanoTime() - start));
    }

    /** Does one page of each kind. Returns whether there may be more. */
    boolean run() {
        boolean moreLeftFirst = reviveLeftFirst();
        return reviveDecodable() || moreLeftFirst;
    }

    /** A parked letter is left first by a discard in SQL, or a crash in a redrive. Schema version 1 set no time at all. */
    private boolean reviveLeftFirst() {
        List<Long> ids = database.read(sql -> sql.list("""
                SELECT letter.id FROM {prefix}dead_letters AS letter JOIN (
                    SELECT min(id) AS id FROM {prefix}dead_letters WHERE subscription_key = ?
                    GROUP BY aggregate_key HAVING count(due_at) = 0 AND max(claimed_until) <= {now}) AS idle ON idle.id = letter.id
                WHERE error_type IS NULL OR (retryable IS NULL AND retry_count > 0) LIMIT ?
                """, row -> row.getLong(1), key, PAGE));
        makeDue(ids);
        return ids.size() == PAGE;
    }

    private boolean reviveDecodable() {
        if (System.nanoTime() - passStart < 0) {
            return false;
        } else if (tried == 0) {
            passStart = System.nanoTime();
        }
        List<DeadLetter> page = rows.list(
                LetterRows.SELECT + "id > ? AND error_type = ? ORDER BY id LIMIT ?",
                key,
                tried,
                UndecodableEventException.class.getName(),
                SMALL_PAGE);
        List<Long> decodable = page.stream()
                .filter(letter -> !(letter.event() instanceof UndecodableEvent))
                .map(DeadLetter::position)
                .toList();
        makeDue(decodable);
        if (!decodable.isEmpty()) {
            log.debug("Subscription '{}' can now decode {} of its letters", Text.line(name), decodable.size());
        }
        boolean more = page.size() == SMALL_PAGE;
        tried = more ? page.get(SMALL_PAGE - 1).position() : 0;
        if (!more) {
            passStart = System.nanoTime() + restAfter(passStart);
        }
        return more;
    }

    private void makeDue(List<Long> ids) {
        if (!ids.isEmpty()) {
            String update = "UPDATE {prefix}dead_letters SET due_at = {now} WHERE due_at IS NULL AND id IN (%s)"
                    .formatted(Sql.repeat("?", ", ", ids.size()));
            database.write(sql -> sql.update(update, ids.toArray()));
        }
    }
}
