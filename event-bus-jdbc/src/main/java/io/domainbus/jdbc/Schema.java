package io.domainbus.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Brings the tables to this code's version. Each version's script runs in one transaction and starts by claiming its
 * number, so of two instances that start together one waits, fails, and finds the work done.
 */
final class Schema {
    static final int VERSION = 2;

    private static final Pattern PREFIX = Pattern.compile("[a-z_][a-z0-9_]{0,31}");

    private Schema() {}

    static String checkPrefix(String prefix) {
        if (!PREFIX.matcher(Checks.notNull(prefix, "table prefix")).matches()) {
            throw new IllegalArgumentException(
                    "A table prefix is 1 to 32 of a-z, 0-9 and _, and starts with no digit, but is '%s'"
                            .formatted(Text.line(prefix)));
        }
        return prefix;
    }

    /** Returns the statements of every version, for an empty database. */
    static String print(Dialect dialect, String prefix) {
        return IntStream.rangeClosed(1, VERSION)
                .mapToObj(version -> dialect.expand(script(version), prefix))
                .collect(Collectors.joining("\n"));
    }

    static void migrate(Database database) {
        for (int next = versionOf(database) + 1; next <= VERSION; next++) {
            String statements = database.dialect().expand(script(next), database.prefix());
            try {
                database.transaction(sql -> {
                    Dialect.execute(sql.connection(), statements);
                    return true;
                });
            } catch (SQLException failure) {
                if (versionOf(database) < next) {
                    throw new StoreException("Cannot create version " + next + " of the schema", failure);
                }
            }
        }
    }

    static void verify(Database database) {
        int found = versionOf(database);
        if (found < VERSION) {
            throw new StoreException(
                    "The tables %s* are at schema version %d, and this code needs %d. Apply JdbcStores.schema(…)."
                            .formatted(database.prefix(), found, VERSION));
        }
    }

    /** Returns 0 if there are no tables, and refuses a version from the future. */
    private static int versionOf(Database database) {
        int found =
                database.read(sql -> sql.exists(database.dialect().tableExists(), database.prefix() + "schema_version")
                        ? sql.one("SELECT max(version) FROM {prefix}schema_version", row -> row.getInt(1))
                                .orElse(0)
                        : 0);
        if (found > VERSION) {
            throw new StoreException("The tables %s* are at schema version %d, newer than the %d that this code knows"
                    .formatted(database.prefix(), found, VERSION));
        }
        return found;
    }

    private static String script(int version) {
        String name = "schema-" + version + ".sql";
        try (InputStream script = requireNonNull(Schema.class.getResourceAsStream(name), name)) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
