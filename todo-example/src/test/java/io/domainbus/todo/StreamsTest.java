package io.domainbus.todo;

import static io.domainbus.todo.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StreamsTest extends WithOrigin {
    @Test
    void theFeedPagesBothWaysInTheOrderOfLatestChange() {
        String a = client.create("a");
        client.create("b");
        client.create("c");
        client.post(a + "/complete");

        assertThat(titles("/api/changes")).containsExactly("b", "c", "a");
        assertThat(titles("/api/changes?after=2")).containsExactly("c", "a");
        assertThat(titles("/api/changes?before=")).containsExactly("a", "c", "b");
        assertThat(titles("/api/changes?before=3")).containsExactly("b");
        client.send("GET", "/api/changes?after=1&before=3", "").isRefusal(400, "not both");
        client.send("GET", "/api/changes/tail?after=1&id=todo-elsewhere", "").isRefusal(410, "another database");
    }

    @Test
    void theTailSendsTheBacklogAndThenEachChange() throws IOException {
        client.create("a");
        client.create("b");
        try (Client.Events tail = client.events("/api/changes/tail?after=1")) {
            assertThat(tail.next().findValuesAsText("title")).containsExactly("b");

            client.create("c");
            JsonNode page = tail.next();
            while (page.isEmpty()) {
                page = tail.next();
            }
            assertThat(page.findValuesAsText("title")).containsExactly("c");
        }
    }

    @Test
    void readersThatStopReadingHoldUpNothingAndThoseThatVanishLeaveNothing() throws IOException {
        List<String> subscriptions = client.get("/console/api/subscriptions").findValuesAsText("name");
        Socket browser = neverReading("/api/events");
        Socket follower = neverReading("/api/changes/tail");
        try (browser;
                follower) {
            eventually(() -> assertThat(client.text("/api/instance")).contains("\"followers\":1,\"browsers\":1"));

            // 5 MB for each reader, which is more than the sockets hold.
            IntStream.range(0, 850).parallel().forEach(i -> client.create("a" + "\u0001".repeat(999)));

            client.awaitEmptyOutbox();
            assertThat(client.get("/api/stats").get("created").asInt()).isEqualTo(850);
        }
        eventually(() -> assertThat(client.text("/api/instance")).contains("\"followers\":0,\"browsers\":0"));
        assertThat(client.get("/console/api/subscriptions").findValuesAsText("name"))
                .isEqualTo(subscriptions);
    }

    private Socket neverReading(String path) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(1024);
        socket.connect(new InetSocketAddress(
                client.address().getHost(), client.address().getPort()));
        socket.getOutputStream()
                .write(("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(StandardCharsets.UTF_8));
        return socket;
    }

    private List<String> titles(String path) {
        return client.get(path).findValuesAsText("title");
    }
}
