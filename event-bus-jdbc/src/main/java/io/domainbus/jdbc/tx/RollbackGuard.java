package io.domainbus.jdbc.tx;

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
 * Refuses statements once SQLite has rolled a transaction back by itself, as it does on {@code ON CONFLICT ROLLBACK} or
 * a full disk. The driver does not notice, so each of them would commit alone. For one thread at a time.
 *
 * <p>Only an error ends a transaction in this way, so the guard asks the database only after it has seen one, or if it
 * might have missed one. JDBC has no way to see them but to stand in for the connection and all that it hands out.
 */
final class RollbackGuard {
    private static final Set<Class<?>> WATCHED = Set.of(
            Statement.class, PreparedStatement.class, CallableStatement.class, ResultSet.class, DatabaseMetaData.class);

    private final Connection real;
    private final Connection guarded;
    /** The last error, until the transaction is known to have survived it. */
    private @Nullable Throwable suspect;

    private boolean unwrapped;

    private RollbackGuard(Connection real) {
        this.real = real;
        this.guarded = (Connection) watch(Connection.class, real, null);
    }

    static Connection around(Connection connection) {
        return new RollbackGuard(connection).guarded;
    }

    /** Fails unless a transaction is open. SQL tells that only by refusing to begin another. */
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
        if ((suspect != null || unwrapped) && (name.startsWith("execute") || name.equals("setSavepoint"))) {
            checkOpen(real, suspect);
            suspect = null;
        }
        unwrapped |= name.equals("unwrap");
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException failure) {
            suspect = failure.getCause();
            throw failure.getCause();
        }
    }
}
