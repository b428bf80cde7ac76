package io.domainbus.jdbc.tx;

import io.domainbus.jdbc.dialect.SqlDialect;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Brings the tables to this code's version. Each version's script runs in one transaction and starts by claiming its number, so
 * of two instances that start together one waits, fails, and finds the work done.
 */
public final class Schema {
    public static final int VERSION = 2;

    private static final Pattern PREFIX = Pattern.compile("[a-z_][a-z0-9_]{0,31}");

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
        return IntStream.rangeClosed(fromVersion + 1, VERSION)
                .mapToObj(version -> tables.expand(script(version)))
                .collect(Collectors.joining("\n"));
    }

    public static void migrate(Database database) {
        String schema = database.tables().schema();
        if (schema != null) {
            String create = "CREATE SCHEMA " + SqlDialect.quoted(schema);
            ensure(
                    database,
                    "the schema '" + Text.line(schema) + "'",
                    create,
                    () -> database.read(sql -> sql.exists("{schemaExists}", schema)));
        }
        for (int next = versionOf(database) + 1; next <= VERSION; next++) {
            int version = next;
            String script = database.tables().expand(script(version));
            ensure(database, "version " + version + " of the schema", script, () -> versionOf(database) >= version);
        }
    }

    private static void ensure(Database database, String what, String statements, BooleanSupplier exists) {
        try {
            if (!exists.getAsBoolean()) {
                database.transaction(Database.PATIENT, sql -> {
                    new Sql(sql.connection(), UnaryOperator.identity()).script(statements);
                    return true;
                });
            }
        } catch (SQLException failure) {
            if (!exists.getAsBoolean()) {
                throw database.failure("Cannot create " + what, failure);
            }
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

    private static String script(int version) {
        return SqlDialect.script(Schema.class, "schema-" + version);
    }
}
