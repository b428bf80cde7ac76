package io.domainbus.console.http;

import java.util.Map;

/** Ends a request with a status, and a sentence for whoever sent it. */
public final class Refusal extends RuntimeException {
    public final int status;
    public final Map<String, String> headers;

    public Refusal(int status, String message) {
        this(status, message, Map.of());
    }

    public Refusal(int status, String message, Map<String, String> headers) {
        super(message, null, false, false);
        this.status = status;
        this.headers = headers;
    }
}
