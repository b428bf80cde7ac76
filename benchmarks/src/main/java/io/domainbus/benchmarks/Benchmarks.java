package io.domainbus.benchmarks;

import io.domainbus.benchmarks.feed.Replay;
import io.domainbus.benchmarks.kafka.KafkaComparison;
import io.domainbus.benchmarks.memory.MemoryComparison;
import io.domainbus.benchmarks.memory.VirtualThreadsComparison;
import io.domainbus.benchmarks.outbox.OutboxComparison;
import io.domainbus.benchmarks.sync.SyncComparison;
import io.domainbus.benchmarks.sync.SyncFeed;
import io.domainbus.benchmarks.sync.SyncPartitions;
import io.domainbus.benchmarks.sync.SyncScale;
import io.domainbus.benchmarks.wide.WideComparison;
import io.domainbus.support.Failures;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Runs the command that the first argument names. */
@Command(
        name = "benchmarks",
        description = "Times Domainbus beside its peers.",
        subcommands = {
            CommandLine.HelpCommand.class,
            Replay.class,
            MemoryComparison.class,
            OutboxComparison.class,
            SyncComparison.class,
            SyncScale.class,
            SyncPartitions.class,
            SyncFeed.class,
            WideComparison.class,
            VirtualThreadsComparison.class,
            KafkaComparison.class,
        })
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmarks())
                .setExecutionExceptionHandler(Benchmarks::explain)
                .execute(arguments));
    }

    private static int explain(Exception error, CommandLine command, CommandLine.ParseResult parsed) {
        boolean isBadInput =
                List.of(IOException.class, IllegalArgumentException.class).contains(error.getClass());
        command.getErr().println(isBadInput ? error.getMessage() : Failures.stackTrace(error));
        return 1;
    }
}
