package io.domainbus.jdbc.tx;

import io.domainbus.jdbc.dialect.SqlDialect;
import io.domainbus.support.Text;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where the stores' tables are.
 *
 * @param schema null if the database has no schemas
 */
public record Tables(SqlDialect dialect, @Nullable String schema, String prefix) {
    /**
     * Pins the tables to a schema: the given one, else the connection's own.
     *
     * @throws IllegalArgumentException if it is not clear which is meant
     */
    public static Tables find(Connection connection, SqlDialect dialect, @Nullable String schema, String prefix)
            throws SQLException {
        if (!dialect.has("currentSchema") && schema != null) {
            throw new IllegalArgumentException(
                    "This database has no schemas. Keep services apart with tablePrefix(…).");
        }
        if (!dialect.has("currentSchema") || schema != null) {
            return new Tables(dialect, schema, prefix);
        }
        Sql sql = new Sql(connection, new Tables(dialect, null, prefix)::expand);
        String own = sql.one("{currentSchema}", row -> Objects.toString(row.getString(1), ""))
                .orElse("");
        if (own.isEmpty()) {
            throw new IllegalArgumentException(
                    "The connection's URL or search path names no schema that exists. Use schema(…).");
        }
        String found = dialect.has("schemaOfTable")
                ? sql.one("{schemaOfTable}", row -> row.getString(1), prefix + "schema_version")
                        .orElse(own)
                : own;
        if (!found.equals(own)) {
            throw new IllegalArgumentException(
                    "The connection's schema is '%s', but its search path finds tables %s* in '%s'. Say with schema(…) which is meant."
                            .formatted(Text.line(own), prefix, Text.line(found)));
        }
        return new Tables(dialect, own, prefix);
    }

    public String expand(String template) {
        return dialect.expand(template, schema, prefix);
    }
}
