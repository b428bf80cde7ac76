package io.domainbus.todo;

import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Starts the application, and stops it in order on Ctrl-C or SIGTERM. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        LogManager.getLogManager().reset(); // or the PostgreSQL driver prints a malformed URL, password and all
        try {
            Options options = Options.parse(args);
            if (options.help) {
                CommandLine.usage(new Options(), System.out);
                return;
            }
            TodoApplication application = new TodoApplication(options);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                application.close();
                System.out.println("Stopped");
            }));
            System.out.println("Listening on " + application.address());
        } catch (ParameterException e) {
            exit(2, e.getMessage() + " (see --help)");
        } catch (StartupException e) {
            exit(1, e.getMessage());
        }
    }

    private static void exit(int status, @Nullable String message) {
        System.err.println(message);
        System.exit(status);
    }
}
