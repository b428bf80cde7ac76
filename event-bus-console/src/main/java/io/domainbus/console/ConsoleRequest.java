package io.domainbus.console;

import io.domainbus.support.Checks;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An HTTP request, as any server can describe it. The console reads no request's body. */
public final class ConsoleRequest {
    final String method;
    final String mountPath;
    final String uri;
    final @Nullable String user;

    /** The headers that the page must send with a POST. */
    final Map<String, String> postHeaders;

    private final Function<String, @Nullable String> headers;

    private ConsoleRequest(
            String method,
            String mountPath,
            String uri,
            Function<String, @Nullable String> headers,
            @Nullable String user,
            Map<String, String> postHeaders) {
        this.method = method;
        this.mountPath = mountPath;
        this.uri = uri;
        this.headers = headers;
        this.user = user;
        this.postHeaders = postHeaders;
    }

    /**
     * Describes a request.
     *
     * @param mountPath where the console is mounted, such as {@code /console}
     * @param uri the whole path and the query, not decoded, such as {@code /console/api/letters?search=a%20b}
     * @param headers gives a header's value whatever the case of its name, or null
     */
    public static ConsoleRequest of(
            String method, String mountPath, String uri, Function<String, @Nullable String> headers) {
        return new ConsoleRequest(
                Checks.notNull(method, "method"),
                Checks.notNull(mountPath, "mountPath").replaceFirst("/$", ""),
                Checks.notNull(uri, "uri"),
                Checks.notNull(headers, "headers"),
                null,
                Map.of());
    }

    /** Names, for the log, the user whom the host has authenticated. */
    public ConsoleRequest withUser(String name) {
        return new ConsoleRequest(method, mountPath, uri, headers, Checks.notNull(name, "name"), postHeaders);
    }

    /** Has the page send a token with each POST, for a host that asks for one against forged requests. */
    public ConsoleRequest withCsrfToken(String header, String token) {
        return new ConsoleRequest(method, mountPath, uri, headers, user, Map.of(header, token));
    }

    public String method() {
        return method;
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(headers.apply(name));
    }
}
