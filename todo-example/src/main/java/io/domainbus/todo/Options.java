package io.domainbus.todo;

import io.domainbus.todo.adapter.mirror.Strategy;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** What the command line can say. */
@Command(
        name = "java -jar todo-example.jar",
        sortOptions = false,
        sortSynopsis = false,
        description = "%nA todo list that shows Domainbus at work. Open the address that it prints.%n")
final class Options {
    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port; 0 picks a free one. Default: ${DEFAULT-VALUE}.")
    int port = 8080;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description =
                    "Where to listen. There is no login, so whoever can connect can change everything. Default: ${DEFAULT-VALUE}.")
    String host = "127.0.0.1";

    @Option(
            names = "--allow-host",
            paramLabel = "NAME",
            description = "A host name under which requests may arrive, besides localhost and --host. May be repeated.")
    List<String> allowedHosts = new ArrayList<>();

    @Option(
            names = "--db",
            paramLabel = "FILE|JDBC-URL",
            description =
                    "An SQLite file, or jdbc:postgresql://HOST/DATABASE?user=NAME. Default: todos.db; for a mirror, mirror-PORT.db.")
    @Nullable
    String db;

    @Option(
            names = "--max-backlog",
            paramLabel = "N",
            description = "How many events may wait in the outbox before changes get 503. Default: ${DEFAULT-VALUE}.")
    long maxBacklog = 100_000;

    @Option(
            names = "--mirror",
            paramLabel = "URL",
            description = "Be a read-only replica of the instance at this address.")
    @Nullable
    URI mirror;

    @Option(
            names = "--strategy",
            paramLabel = "NAME",
            description = "How a mirror reads: ${COMPLETION-CANDIDATES}. Default: new-to-old.")
    @Nullable
    Strategy strategy;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    /** Throws {@link ParameterException} for a value that is wrong. */
    static Options parse(String... args) {
        Options options = new Options();
        CommandLine parser = new CommandLine(options);
        parser.parseArgs(args);
        options.problem().ifPresent(problem -> {
            throw new ParameterException(parser, problem);
        });
        return options;
    }

    String database() {
        return Objects.requireNonNullElse(db, mirror == null ? "todos.db" : "mirror-" + port + ".db");
    }

    Strategy strategy() {
        return Objects.requireNonNullElse(strategy, Strategy.NEW_TO_OLD);
    }

    List<String> hostNames() {
        return Stream.concat(Stream.of(host), allowedHosts.stream()).toList();
    }

    private Optional<String> problem() {
        if (port < 0 || port > 65_535) {
            return Optional.of("--port must be from 0 to 65535, but is " + port);
        } else if (maxBacklog < 1) {
            return Optional.of("--max-backlog must be at least 1, but is " + maxBacklog);
        } else if (mirror == null && strategy != null) {
            return Optional.of("--strategy needs --mirror");
        } else if (mirror != null
                && (mirror.getHost() == null || !mirror.toString().matches("https?://[^?#@]+"))) {
            return Optional.of("--mirror needs an address such as http://127.0.0.1:8080");
        }
        return Optional.empty();
    }
}
