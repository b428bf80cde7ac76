package io.domainbus.jdbc.tx;

import io.domainbus.jdbc.dialect.SqlDialect;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Brings the tables to this code's version. The script runs in one transaction, so of two instances that start together one
 * waits, fails, and finds the work done. Where definitions commit by themselves, each can be repeated and the version is
 * written last, so any instance completes what another has begun.
 */
public final class Schema {
    public static final int VERSION = 2;

    private static final Pattern PREFIX = Pattern.compile("[a-z_][a-z0-9_]{0,31}");

    private static final Pattern COMMENT = Pattern.compile("(?m)^--.*");
    private static final int MOST_TRIES = 5;

    private Schema() {}

    public static String checkPrefix(String prefix) {
        if (!PREFIX.matcher(Checks.notNull(prefix, "table prefix")).matches()) {
            throw new IllegalArgumentException(
                    "A table prefix is 1 to 32 of a-z, 0-9 and _, and starts with no digit, but is '%s'"
                            .formatted(Text.line(prefix)));
        }
        return prefix;
    }

    /** Returns the statements of every version after the given one. */
    public static String print(Tables tables, int fromVersion) {
        if (fromVersion < 0 || fromVersion > VERSION) {
            throw new IllegalArgumentException("fromVersion must be from 0 to " + VERSION + ", but is " + fromVersion);
        }
        if (fromVersion == 1 && tables.dialect().has("ifNew")) {
            throw new IllegalArgumentException("Version 1 ran only on SQLite and PostgreSQL");
        }
        return tables.expand(
                switch (fromVersion) {
                    case 0 ->
                        script("schema-base") + script("schema-2")
                                + "INSERT INTO {prefix}schema_version VALUES (1), (2);\n";
                    case 1 -> script("upgrade-1") + script("schema-2");
                    default -> "";
                });
    }

    /** Cuts a script into what the driver takes in one call. A database whose definitions commit has them one by one. */
    public static List<String> calls(SqlDialect dialect, String script) {
        return dialect.has("ifNew")
                ? List.of(COMMENT.matcher(script).replaceAll("").strip().split(";\\s*\\n"))
                : List.of(script);
    }

    public static void migrate(Database database) {
        Tables tables = database.tables();
        String schema = tables.schema();
        if (schema != null) {
            String create = "CREATE SCHEMA " + tables.dialect().quoted(schema);
            ensure(
                    database,
                    "the schema '" + Text.line(schema) + "'",
                    () -> database.read(sql -> sql.exists("{schemaExists}", schema)) ? "" : create);
        }
        ensure(database, "version " + VERSION + " of the schema", () -> print(tables, versionOf(database)));
        checkCounts(database);
    }

    /** Runs what is missing until nothing is. A try can fail because another instance is doing the same. */
    private static void ensure(Database database, String what, Supplier<String> missing) {
        String script = missing.get();
        for (int tries = 1; !script.isEmpty(); tries++) {
            try {
                run(database, script);
                return;
            } catch (SQLException failure) {
                script = missing.get();
                if (!script.isEmpty() && tries == MOST_TRIES) {
                    throw database.failure("Cannot create " + what, failure);
                }
            }
        }
    }

    private static void run(Database database, String script) throws SQLException {
        for (String call : calls(database.tables().dialect(), script)) {
            try {
                database.transaction(Database.PATIENT, sql -> {
                    new Sql(sql.connection(), UnaryOperator.identity()).script(call);
                    return true;
                });
            } catch (SQLException failure) { // MariaDB's message may not name the table
                throw call.equals(script)
                        ? failure
                        : new SQLException(call.lines().findFirst().orElse("") + ": " + failure.getMessage(), failure);
            }
        }
    }

    private static void checkCounts(Database database) {
        if (database.has("countsFoundRows") && database.write(sql -> sql.update("{countsFoundRows}")) == 0) {
            throw new IllegalArgumentException(
                    "The stores need the count of the rows that an update finds. Take useAffectedRows out of the URL.");
        }
    }

    public static void verify(Database database) {
        int found = versionOf(database);
        if (found < VERSION) {
            throw database.failure(
                    "The tables %s* are at schema version %d, and this code needs %d. Apply JdbcStores.schema(dialect, prefix, %2$d)."
                            .formatted(database.tables().prefix(), found, VERSION),
                    null);
        }
        checkCounts(database);
    }

    /** Returns 0 if there are no tables, and refuses a version from the future. */
    private static int versionOf(Database database) {
        Tables tables = database.tables();
        Object[] place = Stream.of(tables.prefix() + "schema_version", tables.schema())
                .filter(Objects::nonNull)
                .toArray();
        long found = database.read(sql ->
                sql.exists("{tableExists}", place) ? sql.number("SELECT max(version) FROM {prefix}schema_version") : 0);
        if (found > VERSION) {
            throw database.failure(
                    "The tables %s* are at schema version %d, newer than the %d that this code knows"
                            .formatted(tables.prefix(), found, VERSION),
                    null);
        }
        return (int) found;
    }

    private static String script(String name) {
        return SqlDialect.script(Schema.class, name) + "\n";
    }
}
