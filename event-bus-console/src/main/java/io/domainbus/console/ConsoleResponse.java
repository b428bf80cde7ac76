package io.domainbus.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.console.http.Reply;
import java.util.HashMap;
import java.util.Map;

/** An HTTP response, for the server to send as it is. */
public final class ConsoleResponse {
    private static final Map<String, String> ALWAYS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "same-origin",
            "Cache-Control",
            "no-store");

    private final int status;
    private final Map<String, String> headers;
    private final String body;

    ConsoleResponse(Reply reply) {
        Map<String, String> all = new HashMap<>(ALWAYS);
        all.putAll(reply.headers());
        status = reply.status();
        headers = Map.copyOf(all);
        body = reply.body();
    }

    public int status() {
        return status;
    }

    /** Returns every header but {@code Content-Length}. */
    public Map<String, String> headers() {
        return headers;
    }

    public byte[] body() {
        return body.getBytes(UTF_8);
    }
}
