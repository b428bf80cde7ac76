package io.domainbus.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on one connection. A statement is a template for {@link Dialect#expand}, and every value is a bound
 * parameter. Strings pass through {@link StoredText} both ways, so read them with {@link #text}.
 */
final class Sql {
    private final Connection connection;
    private final UnaryOperator<String> expand;

    Sql(Connection connection, UnaryOperator<String> expand) {
        this.connection = connection;
        this.expand = expand;
    }

    Connection connection() {
        return connection;
    }

    int update(String template, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(template)) {
            return bind(statement, values).executeUpdate();
        }
    }

    <T> List<T> list(String template, Reader<T> reader, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(template);
                ResultSet rows = bind(statement, values).executeQuery()) {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(reader.read(rows));
            }
            return Collections.unmodifiableList(all);
        }
    }

    /** Reads the result of a query that has one row at most. */
    <T> Optional<T> one(String template, Reader<T> reader, @Nullable Object... values) throws SQLException {
        return list(template, reader, values).stream().findFirst();
    }

    boolean exists(String template, @Nullable Object... values) throws SQLException {
        return one(template, row -> true, values).isPresent();
    }

    PreparedStatement prepare(String template) throws SQLException {
        return connection.prepareStatement(expand.apply(template));
    }

    /** Binds the values in order. A null is bound as text. */
    static PreparedStatement bind(PreparedStatement statement, @Nullable Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value == null) {
                statement.setNull(i + 1, Types.VARCHAR);
            } else if (value instanceof String text) {
                statement.setString(i + 1, StoredText.escape(text));
            } else {
                statement.setObject(i + 1, value);
            }
        }
        return statement;
    }

    /** Reads a text column; a null reads as empty. */
    static String text(ResultSet row, String column) throws SQLException {
        return Objects.requireNonNullElse(textOrNull(row, column), "");
    }

    static @Nullable String textOrNull(ResultSet row, String column) throws SQLException {
        String stored = row.getString(column);
        return stored == null ? null : StoredText.unescape(stored);
    }

    @FunctionalInterface
    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }
}
