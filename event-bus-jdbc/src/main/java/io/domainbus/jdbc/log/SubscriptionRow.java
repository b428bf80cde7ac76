package io.domainbus.jdbc.log;

import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import io.domainbus.spi.Progress;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A subscription's row.
 *
 * @param replayAfter the position that it has been asked to go back to
 * @param missed how many events were trimmed before it had read them
 * @param holder the instance that runs it, or last did and has not let go
 * @param heir the instance that its last holder left it to
 * @param present whether a live instance declares it
 * @param absence for how long none has, counted while others ran
 */
public record SubscriptionRow(
        String name,
        @Nullable String formerName,
        Progress progress,
        OptionalLong replayAfter,
        long missed,
        @Nullable String holder,
        @Nullable String heir,
        long tenure,
        long saves,
        boolean present,
        Instant seenAt,
        Duration absence) {
    /** After so long an absence, a subscription no longer keeps the log from being trimmed. */
    public static final Duration LONGEST_ABSENCE = Duration.ofDays(7);

    public String key() {
        return StoredText.key(name);
    }

    public boolean holdsLog() {
        return present || absence.compareTo(LONGEST_ABSENCE) < 0;
    }

    /** Returns its progress once any replay has begun. */
    public Progress ahead() {
        return replayAfter.isPresent()
                ? Progress.upTo(Math.min(replayAfter.getAsLong(), progress.settled()))
                : progress;
    }

    static SubscriptionRow read(ResultSet row) throws SQLException {
        return new SubscriptionRow(
                Sql.text(row, "name"),
                Sql.textOrNull(row, "former_name"),
                progressOf(row),
                Sql.numberIfAny(row, "replay_after"),
                row.getLong("missed"),
                Sql.textOrNull(row, "holder"),
                Sql.textOrNull(row, "heir"),
                row.getLong("tenure"),
                row.getLong("saves"),
                row.getInt("present") == 1,
                Instant.ofEpochMilli(row.getLong("seen_at")),
                Duration.ofMillis(row.getLong("absent_millis")));
    }

    private static Progress progressOf(ResultSet row) throws SQLException {
        try {
            return Progress.parse(row.getLong("position"), Sql.text(row, "unfinished"));
        } catch (NumberFormatException damaged) {
            return Progress.upTo(0); // repeating what is kept loses nothing
        }
    }
}
