package io.domainbus.jdbc.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.LetterFilter;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import io.domainbus.support.Checks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;

/** The letters of one subscription that a filter picks. An index finds them, except by correlation id. */
final class LetterSearch {
    /** So that no statement holds its locks for long. */
    private static final int ROWS_PER_UPDATE = 1_000;

    private final Database database;
    private final List<Object> values = new ArrayList<>();
    private final String from;

    /** By id, in the words that lead a planner to the right index. */
    private final String order;

    LetterSearch(Database database, String subscription, LetterFilter filter) {
        this.database = database;
        values.add(StoredText.key(subscription));
        String value = filter.value();
        from = " FROM {prefix}dead_letters WHERE subscription_key = ?"
                + switch (filter.field()) {
                    case NONE -> "";
                    case EVENT_ID -> equal("event_id", UUID.fromString(value));
                    case AGGREGATE_ID -> equal("aggregate_key", StoredText.key(value));
                    case CORRELATION_ID -> equal("correlation_id", value);
                    case ERROR_KIND -> equal("error_kind", value);
                };
        order = switch (filter.field()) {
            case AGGREGATE_ID -> "subscription_key, aggregate_key, id";
            case ERROR_KIND -> "subscription_key, error_kind, id";
            default -> "subscription_key, id";
        };
    }

    private String equal(String column, Object value) {
        values.add(value);
        return " AND " + column + " = ?";
    }

    List<DeadLetter> page(LetterRows rows, long afterPosition, int limit) {
        return page("*", rows::read, afterPosition, Checks.atLeast(0, limit, "limit"));
    }

    long count() {
        return database.read(sql -> sql.number("SELECT count(*)" + from, values.toArray()));
    }

    /** A time of 0 comes before all others, and is replaced when the letter fails again. */
    void askForRedrive() {
        for (List<Long> ids = ids(0); !ids.isEmpty(); ids = ids(ids.get(ids.size() - 1))) {
            Object[] some = ids.toArray();
            String update = "UPDATE {prefix}dead_letters SET due_at = 0 WHERE id IN (%s)"
                    .formatted(Sql.repeat("?", ", ", some.length));
            database.write(sql -> sql.update(update, some));
        }
    }

    boolean awaitsRedrive() {
        return database.read(sql -> sql.exists("SELECT 1" + from + " AND due_at = 0 LIMIT 1", values.toArray()));
    }

    private List<Long> ids(long afterPosition) {
        return page("id", row -> row.getLong(1), afterPosition, ROWS_PER_UPDATE);
    }

    private <T> List<T> page(String columns, Sql.Reader<T> reader, long afterPosition, int limit) {
        List<Object> all = new ArrayList<>(values);
        Collections.addAll(all, afterPosition, limit);
        String query = "SELECT " + columns + from + " AND id > ? ORDER BY " + order + " LIMIT ?";
        return database.read(sql -> sql.list(query, reader, all.toArray()));
    }
}
