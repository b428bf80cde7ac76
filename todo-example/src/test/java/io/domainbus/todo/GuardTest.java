package io.domainbus.todo;

import static io.domainbus.todo.Client.titled;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class GuardTest extends WithOrigin {
    @Test
    void onlyThePagesOwnOriginMayChangeAnything() {
        for (String foreign :
                List.of("https://other.example", "null", "http://127.0.0.1:1", client.address() + ".other.example")) {
            client.send("POST", "/api/todos", titled("Planted"), "Origin", foreign)
                    .isRefusal(403, foreign);
        }
        client.send(
                "POST", "/api/todos", titled("Mine"), "Origin", client.address().toString());

        assertThat(client.get("/api/todos").findValuesAsText("title")).containsExactly("Mine");
    }

    @Test
    void aForeignNameForThisAddressIsRefusedUntilItIsAllowed() throws IOException {
        assertThat(getAs("other.example:80", "/api/todos"))
                .startsWith("HTTP/1.1 403")
                .contains("--allow-host");
        assertThat(getAs("other.example", "/console/api/health")).startsWith("HTTP/1.1 403");
        assertThat(getAs("127.0.0.1.other.example", "/api/todos")).startsWith("HTTP/1.1 403");
        assertThat(getAs("LocalHost:8080", "/api/todos")).startsWith("HTTP/1.1 200");
        assertThat(getAs("[::1]:8080", "/api/todos")).startsWith("HTTP/1.1 200");

        restart("--allow-host", "other.example");
        assertThat(getAs("other.example:80", "/api/todos")).startsWith("HTTP/1.1 200");
    }

    /** Asks the origin on loopback, as a page would that knows it under another name. */
    private String getAs(String host, String path) throws IOException {
        try (Socket socket =
                new Socket(client.address().getHost(), client.address().getPort())) {
            String request = "GET %s HTTP/1.1\r\nHost: %s\r\nOrigin: http://%s\r\nConnection: close\r\n\r\n"
                    .formatted(path, host, host);
            socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
