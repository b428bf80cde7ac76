package io.domainbus.todo;

import static io.domainbus.todo.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineTest {
    @TempDir
    Path folder;

    @Test
    void helpNamesTheOptions() throws IOException {
        try (Program program = Program.run(folder, "--help")) {
            assertThat(program.exitStatus()).isZero();
            assertThat(program.output()).contains("--port", "--db", "--mirror", "bidirectional");
        }
    }

    @Test
    void aPortInUseGetsOneLineAndLeavesNoDatabase() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            failsInOneLine(
                    1, "Cannot listen on 127.0.0.1 port " + taken.getLocalPort(), "--port", "" + taken.getLocalPort());
        }
        assertThat(folder.resolve("todos.db")).doesNotExist();
    }

    @Test
    void anUnopenableDatabaseGetsOneLine() throws IOException {
        Files.writeString(folder.resolve("notes.txt"), "These are notes, and no database.");

        failsInOneLine(1, "not a database", "--port", "0", "--db", "notes.txt");
        failsInOneLine(1, "Cannot open the database missing/todos.db", "--port", "0", "--db", "missing/todos.db");
        for (String url :
                List.of("jdbc:postgresql://localhost?password=hidden", "postgres://me:hidden@localhost/todos")) {
            assertThat(failsInOneLine(1, "A URL must have the form", "--port", "0", "--db", url))
                    .doesNotContain("hidden");
        }
    }

    @Test
    void aWrongOptionGetsOneLine() throws IOException {
        failsInOneLine(2, "--port must be from 0 to 65535", "--port", "70000");
        assertThatThrownBy(() -> Options.parse("--strategy", "poll")).hasMessage("--strategy needs --mirror");
        assertThatThrownBy(() -> Options.parse("--mirror", "localhost:8080")).hasMessageContaining("such as http://");
    }

    @Test
    void sigtermLeavesARetryToTheNextStartAndTitlesStayOnOneLineOfTheLog() throws IOException {
        try (Program program = Program.run(folder, "--port", "0")) {
            Client client = program.client();
            client.breakNotifications(true);
            try (Client.Events events = client.events("/api/events")) {
                client.post(client.create("Milk\nForged line") + "/complete");
                eventually(
                        () -> assertThat(events.next().get("trouble").asText()).startsWith("notifications: retry"));
            }

            program.process().destroy();

            program.exitStatus();
            assertThat(program.output().lines()).last().isEqualTo("Stopped");
            assertThat(program.output()).doesNotContain("ERROR");
        }
        try (Program next = Program.run(folder, "--port", "0")) {
            eventually(() -> assertThat(next.output()).contains("BreakableNotifier: Completed: Milk\\nForged line"));
            assertThat(next.output()).doesNotContain("\nForged");
        }
    }

    private String failsInOneLine(int status, String cause, String... args) throws IOException {
        try (Program program = Program.run(folder, args)) {
            assertThat(program.exitStatus()).as(program.output()).isEqualTo(status);
            assertThat(program.output()).hasLineCount(1).contains(cause);
            return program.output();
        }
    }
}
