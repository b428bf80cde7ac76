package io.domainbus.jdbc.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The letters that one instance of a subscription is running or discarding: one for each aggregate at most. A claim is two
 * columns of the letter's row. It ends here before it expires there, since it is counted from before the statement was sent and
 * is a sixth shorter.
 */
final class Claims {
    private static final int ROWS_PER_RENEWAL = 250;

    /** Also matches a letter that has been parked again since it was claimed. */
    private static final String STILL_MINE = " AND coalesce(claimed_by, ?) = ?";

    final String claimant = UUID.randomUUID().toString();

    private final Database database;
    private final Duration length;
    private final Map<String, Claim> byAggregate = new ConcurrentHashMap<>();

    private record Claim(long id, long validUntil) {}

    Claims(Database database, Duration length) {
        this.database = database;
        this.length = length;
    }

    boolean take(DeadLetter letter) {
        String aggregateId = letter.event().aggregateId();
        release(aggregateId);
        Claim claim = new Claim(letter.position(), validUntil());
        String take = """
                UPDATE {prefix}dead_letters SET claimed_by = ?, claimed_until = {now} + ?
                WHERE id = ? AND (claimed_by = ? OR claimed_until <= {now})""";
        if (database.write(sql -> sql.update(take, claimant, length.toMillis(), claim.id, claimant)) == 0) {
            return false;
        }
        byAggregate.put(aggregateId, claim);
        return true;
    }

    boolean holds(String aggregateId) {
        Claim claim = byAggregate.get(aggregateId);
        return claim != null && System.nanoTime() - claim.validUntil < 0;
    }

    /** Forgets the claim on a letter that is gone. */
    void forget(String aggregateId) {
        byAggregate.remove(aggregateId);
    }

    void release(String aggregateId) {
        Claim claim = byAggregate.remove(aggregateId);
        if (claim != null) {
            String release =
                    "UPDATE {prefix}dead_letters SET claimed_by = NULL, claimed_until = 0 WHERE id = ?" + STILL_MINE;
            database.write(sql -> sql.update(release, claim.id, claimant, claimant));
        }
    }

    /** A claim that is still valid afterwards had not expired, so there is no need to count the rows. */
    void renew() {
        for (List<Map.Entry<String, Claim>> some :
                Sql.chunks(List.copyOf(Map.copyOf(byAggregate).entrySet()), ROWS_PER_RENEWAL)) {
            long validUntil = validUntil();
            List<Object> values = new ArrayList<>(List.of(length.toMillis()));
            some.forEach(claim -> values.add(claim.getValue().id));
            Collections.addAll(values, claimant, claimant);
            String renew =
                    "UPDATE {prefix}dead_letters SET claimed_until = {now} + ? WHERE claimed_until > 0 AND id IN (%s)"
                            .formatted(Sql.repeat("?", ", ", some.size()));
            database.write(sql -> sql.update(renew + STILL_MINE, values.toArray()));
            some.stream()
                    .filter(claim -> holds(claim.getKey()))
                    .forEach(claim -> byAggregate.replace(
                            claim.getKey(), claim.getValue(), new Claim(claim.getValue().id, validUntil)));
        }
    }

    private long validUntil() {
        return System.nanoTime() + length.toNanos() / 6 * 5;
    }
}
