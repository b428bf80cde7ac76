package io.domainbus.benchmarks;

import io.domainbus.benchmarks.durable.DurableComparison;
import io.domainbus.benchmarks.durablesoak.DurableSoak;
import io.domainbus.benchmarks.feed.Replay;
import io.domainbus.benchmarks.kafka.KafkaComparison;
import io.domainbus.benchmarks.memory.MemoryComparison;
import io.domainbus.benchmarks.memory.VirtualThreadsComparison;
import io.domainbus.benchmarks.outbox.OutboxComparison;
import io.domainbus.benchmarks.projection.ProjectionComparison;
import io.domainbus.benchmarks.soak.Soak;
import io.domainbus.benchmarks.sync.SyncComparison;
import io.domainbus.benchmarks.sync.SyncFeed;
import io.domainbus.benchmarks.sync.SyncPartitions;
import io.domainbus.benchmarks.sync.SyncScale;
import io.domainbus.benchmarks.wide.WideComparison;
import io.domainbus.support.Failures;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Runs the command that the first argument names. */
@Command(
        name = "benchmarks",
        description = "Times Domainbus beside its peers, and soaks it.",
        subcommands = {
            CommandLine.HelpCommand.class,
            Replay.class,
            MemoryComparison.class,
            OutboxComparison.class,
            ProjectionComparison.class,
            DurableComparison.class,
            SyncComparison.class,
            SyncScale.class,
            SyncPartitions.class,
            SyncFeed.class,
            WideComparison.class,
            VirtualThreadsComparison.class,
            KafkaComparison.class,
            Soak.class,
            DurableSoak.class,
        })
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        CommandLine commands = new CommandLine(new Benchmarks()).setExecutionExceptionHandler(Benchmarks::explain);
        commands.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_FOOTER, Benchmarks::synopses);
        addHelp(commands);
        commands.getSubcommands().values().forEach(Benchmarks::addHelp);
        return commands;
    }

    private static void addHelp(CommandLine command) {
        if (!command.getCommandSpec().helpCommand()) {
            command.getCommandSpec()
                    .addOption(OptionSpec.builder("-h", "--help")
                            .usageHelp(true)
                            .description("Show this help.")
                            .build());
        }
    }

    private static String synopses(CommandLine.Help usage) {
        return usage.subcommands().values().stream()
                .map(command -> System.lineSeparator() + command.synopsis(0))
                .collect(Collectors.joining());
    }

    private static int explain(Exception error, CommandLine command, CommandLine.ParseResult parsed) {
        boolean isBadInput =
                List.of(IOException.class, IllegalArgumentException.class).contains(error.getClass());
        command.getErr().println(isBadInput ? error.getMessage() : Failures.stackTrace(error));
        return 1;
    }
}
