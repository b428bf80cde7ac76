package io.domainbus.todo;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line. */
@Command(name = "todo-example", description = "A todo list on Domainbus.")
public final class Main implements Runnable {
    @Option(names = "--port", description = "The port; 0 picks a free one. Default: ${DEFAULT-VALUE}.")
    int port = 8080;

    @Option(names = "--help", usageHelp = true, description = "Shows this help.")
    boolean help;

    public static void main(String[] args) {
        int status = new CommandLine(new Main()).execute(args);
        if (status != 0) {
            System.exit(status);
        }
    }

    @Override
    public void run() {
        TodoApplication application = new TodoApplication();
        Runtime.getRuntime().addShutdownHook(new Thread(application::close));
        System.out.println("Listening on http://127.0.0.1:" + application.start(port));
    }
}
