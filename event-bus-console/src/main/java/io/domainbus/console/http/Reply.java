package io.domainbus.console.http;

import java.util.HashMap;
import java.util.Map;

/** What a route answers. */
public record Reply(int status, Map<String, String> headers, String body) {

    public static Reply of(int status, String type, String body) {
        return new Reply(status, Map.of("Content-Type", type + "; charset=utf-8"), body);
    }

    public static Reply of(int status, Json body) {
        return of(status, "application/json", body + "\n");
    }

    public static Reply ok(Json body) {
        return of(200, body);
    }

    public static Reply error(int status, String message) {
        return of(status, Json.of("error", message));
    }

    public Reply with(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(headers);
        all.putAll(more);
        return new Reply(status, all, body);
    }
}
