package io.domainbus.jdbc.tx;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on one connection. A statement is a template for {@link Tables#expand}, and every value is a bound parameter.
 * Strings pass through {@link StoredText} both ways, so read them with {@link #text}.
 */
public final class Sql {
    /** A statement whose values have this size takes no more rows. MariaDB refuses one of 16 MB, escapes included. */
    public static final int LARGE = 2 << 20;

    private final Connection connection;
    private final UnaryOperator<String> expand;
    private final @Nullable Loan loan;

    @FunctionalInterface
    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public Sql(Connection connection, UnaryOperator<String> expand) {
        this(connection, expand, null);
    }

    Sql(Connection connection, UnaryOperator<String> expand, @Nullable Loan loan) {
        this.connection = connection;
        this.expand = expand;
        this.loan = loan;
    }

    public Connection connection() {
        return connection;
    }

    /** Sets how long the server may stay silent on the next statements, if the connection is one that we have borrowed. */
    public void limitSilence(Duration limit) throws SQLException {
        if (loan != null) {
            loan.limitSilence(limit);
        }
    }

    /** Runs the first statements of a transaction. If they lose a race in one that we have begun, it begins again. */
    public <T> T opening(Database.Work<T, SQLException> work) throws SQLException {
        return loan == null ? work.run(this) : loan.opening(work);
    }

    /** Returns statements in the same transaction that are refused once an error has ended it, as PostgreSQL's all are. */
    public Sql guarded() {
        return new Sql(requireNonNull(loan).guarded(), expand);
    }

    /** Runs statements that have neither parameters nor results. */
    public void script(String template) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(expand.apply(template));
        }
    }

    public int update(String template, @Nullable Object... values) throws SQLException {
        return run(() -> {
            try (PreparedStatement statement = prepare(template)) {
                return bind(statement, forDriver(values)).executeUpdate();
            }
        });
    }

    /** Runs an insert, and returns the id that its first row was given. */
    public long insert(String template, @Nullable Object... values) throws SQLException {
        return run(() -> {
            try (PreparedStatement statement =
                    connection.prepareStatement(expand.apply(template), new String[] {"id"})) {
                bind(statement, forDriver(values)).executeUpdate();
                try (ResultSet ids = statement.getGeneratedKeys()) {
                    ids.next();
                    return ids.getLong(1);
                }
            }
        });
    }

    /** Reads the rows of a query, which <code>{byIndex}</code> before it may tune. */
    public <T> List<T> list(String template, Reader<T> reader, @Nullable Object... values) throws SQLException {
        return run(() -> {
            try (PreparedStatement statement = prepare(template)) {
                bind(statement, forDriver(values)).execute();
                if (isTuned(template)) {
                    statement.getMoreResults();
                }
                List<T> all = new ArrayList<>();
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        all.add(reader.read(rows));
                    }
                }
                return Collections.unmodifiableList(all);
            }
        });
    }

    private @Nullable Object[] forDriver(@Nullable Object[] values) {
        return expand.apply("{uuidBinding}").equals("text")
                ? Arrays.stream(values)
                        .map(value -> value instanceof UUID id ? id.toString() : value)
                        .toArray()
                : values;
    }

    private boolean isTuned(String template) {
        String tuning = template.startsWith("{") ? expand.apply("{byIndex}") : "";
        return !tuning.isEmpty() && expand.apply(template).startsWith(tuning);
    }

    private <T> T run(Conflicts.Attempt<T> statement) throws SQLException {
        return loan == null ? statement.run() : loan.run(statement);
    }

    /** Reads the result of a query that has one row at most. */
    public <T> Optional<T> one(String template, Reader<T> reader, @Nullable Object... values) throws SQLException {
        return list(template, reader, values).stream().findFirst();
    }

    /** Reads a single number. No row or a null reads as 0. */
    public long number(String template, @Nullable Object... values) throws SQLException {
        return one(template, row -> row.getLong(1), values).orElse(0L);
    }

    public boolean exists(String template, @Nullable Object... values) throws SQLException {
        return one(template, row -> true, values).isPresent();
    }

    public PreparedStatement prepare(String template) throws SQLException {
        return connection.prepareStatement(expand.apply(template));
    }

    /** Binds the values in order. A null is bound as text, and an empty {@link OptionalLong} as a null number. */
    public static PreparedStatement bind(PreparedStatement statement, @Nullable Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value == null) {
                statement.setNull(i + 1, Types.VARCHAR);
            } else if (value instanceof String text) {
                statement.setString(i + 1, StoredText.escape(text));
            } else if (value instanceof OptionalLong number) {
                statement.setObject(i + 1, number.isPresent() ? Long.valueOf(number.getAsLong()) : null, Types.BIGINT);
            } else {
                statement.setObject(i + 1, value);
            }
        }
        return statement;
    }

    /** Reads a text column; a null reads as empty. */
    public static String text(ResultSet row, String column) throws SQLException {
        return Objects.requireNonNullElse(textOrNull(row, column), "");
    }

    public static @Nullable String textOrNull(ResultSet row, String column) throws SQLException {
        String stored = row.getString(column);
        return stored == null ? null : StoredText.unescape(stored);
    }

    public static OptionalLong numberIfAny(ResultSet row, String column) throws SQLException {
        long number = row.getLong(column);
        return row.wasNull() ? OptionalLong.empty() : OptionalLong.of(number);
    }

    /** Returns a part of a statement so many times, as for a list of parameters. */
    public static String repeat(String part, String between, int times) {
        return String.join(between, Collections.nCopies(times, part));
    }

    /** Cuts a list into pieces that one statement can take. */
    public static <E> List<List<E>> chunks(List<E> all, int size) {
        return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + size)))
                .toList();
    }
}
