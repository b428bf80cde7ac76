package io.domainbus.todo;

import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.sql.SQLException;

/** The application cannot start, for a reason that its user can mend. The message is one line. */
final class StartupException extends RuntimeException {
    StartupException(String problem, Throwable cause) {
        super(Text.line(problem + ": " + reason(cause)), cause);
    }

    /** Pools and drivers wrap the words that matter. */
    private static String reason(Throwable error) {
        return error instanceof SQLException || error.getCause() == null
                ? Failures.message(error)
                : reason(error.getCause());
    }
}
