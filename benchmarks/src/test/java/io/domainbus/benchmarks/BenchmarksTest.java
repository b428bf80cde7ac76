package io.domainbus.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class BenchmarksTest {
    @Test
    void helpListsEveryCommandAndOption() {
        String overview = outputOf("--help");

        Benchmarks.commandLine().getSubcommands().forEach((name, command) -> {
            assertThat(overview).contains("benchmarks " + name + " ");
            assertThat(command.getCommandSpec().options())
                    .filteredOn(option -> option.shortestName().startsWith("--") && !option.hidden())
                    .allSatisfy(option -> assertThat(overview).contains(option.shortestName()));
        });
    }

    @Test
    void everyCommandExplainsItsOptions() {
        Benchmarks.commandLine().getSubcommands().forEach((name, command) -> {
            String help = outputOf(name, "--help");
            assertThat(command.getCommandSpec().options())
                    .filteredOn(option -> !option.hidden())
                    .allSatisfy(option -> assertThat(help).contains(option.longestName()));
        });
    }

    private static String outputOf(String... arguments) {
        StringWriter output = new StringWriter();
        CommandLine commands = Benchmarks.commandLine().setOut(new PrintWriter(output));
        assertThat(commands.execute(arguments)).isZero();
        return output.toString();
    }
}
