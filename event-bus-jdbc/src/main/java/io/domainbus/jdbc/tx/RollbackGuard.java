package io.domainbus.jdbc.tx;

import io.domainbus.jdbc.dialect.SqlDialect;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses statements once the database has rolled a transaction back by itself, as SQLite does on a full disk, and MariaDB
 * and H2 do on a deadlock. The driver does not notice, so the rest would commit without the start. For one thread at a time.
 *
 * <p>Only an error ends a transaction in this way. A dialect lists those that do. SQLite's do not tell, so the guard asks it
 * after it has seen one, or if it might have missed one. JDBC has no way to see them but to stand in for the connection and all
 * that it hands out.
 */
final class RollbackGuard {
    private static final Set<Class<?>> WATCHED = Set.of(
            Statement.class, PreparedStatement.class, CallableStatement.class, ResultSet.class, DatabaseMetaData.class);

    private final Connection real;
    private final SqlDialect dialect;
    private final Connection guarded;
    private @Nullable SQLException fatal;
    /** The last error, until the transaction is known to have survived it. */
    private @Nullable Throwable suspect;

    private boolean unwrapped;

    RollbackGuard(Connection real, SqlDialect dialect) {
        this.real = real;
        this.dialect = dialect;
        this.guarded = (Connection) watch(Connection.class, real, null);
    }

    static boolean isNeededBy(SqlDialect dialect) {
        return dialect.has("file") || dialect.has("rollsBack");
    }

    Connection connection() {
        return guarded;
    }

    void checkNotRolledBack() throws SQLException {
        if (fatal != null) {
            throw new SQLException(
                    "The database has rolled the transaction back after an earlier error", fatal.getSQLState(), fatal);
        }
    }

    /** Fails unless a transaction is open on SQLite. SQL tells that only by refusing to begin another. */
    static void checkOpen(Connection connection, @Nullable Throwable suspect) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate("BEGIN; ROLLBACK");
        } catch (SQLException refusal) {
            if (String.valueOf(refusal.getMessage()).contains("within a transaction")) {
                return;
            }
            throw refusal;
        }
        throw new SQLException("SQLite has rolled the transaction back after an earlier error", suspect);
    }

    private Object watch(Class<?> type, Object target, @Nullable Object maker) {
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "equals" -> proxy == arguments[0];
            case "getConnection" -> guarded;
            case "getStatement" -> maker instanceof Statement ? maker : null;
            default -> {
                Object result = call(target, method, arguments);
                Class<?> made = method.getReturnType();
                yield result != null && WATCHED.contains(made) ? watch(made, result, proxy) : result;
            }
        };
        return Proxy.newProxyInstance(RollbackGuard.class.getClassLoader(), new Class<?>[] {type}, handler);
    }

    private @Nullable Object call(Object target, Method method, Object @Nullable [] arguments) throws Throwable {
        String name = method.getName();
        if (name.startsWith("execute") || name.equals("setSavepoint")) {
            checkNotRolledBack();
            if ((suspect != null || unwrapped) && dialect.has("file")) {
                checkOpen(real, suspect);
                suspect = null;
            }
        }
        unwrapped |= name.equals("unwrap");
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException failure) {
            suspect = failure.getCause();
            if (suspect instanceof SQLException error && dialect.lists("rollsBack", error)) {
                fatal = error;
            }
            throw failure.getCause();
        }
    }
}
